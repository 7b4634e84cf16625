#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "coding/decimal.h"
#include "leakbound/weight.h"

// Where to cut a column, going by the weight of its values.

namespace leakbound {

using WeightedValues = std::map<Decimal, Weight>;

/// Edges for `bins` bins of nearly equal weight, or for one to each value if there are fewer.
/// With `rounded`, an edge is the roundest number that cuts there, and so not someone's own value
/// where there is a choice.
std::vector<Decimal> quantile_edges(const WeightedValues& values, std::size_t bins, bool rounded);

/// Drops edges until each bin has `fewest` rows, or one is left. The weights must be whole.
std::vector<Decimal> without_thin_bins(const std::vector<Decimal>& edges,
                                       const WeightedValues& values, std::uint64_t fewest);

}  // namespace leakbound
