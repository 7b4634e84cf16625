#pragma once

#include <cstddef>
#include <vector>

#include "model/source.h"
#include "solver/regions/region.h"

namespace leakbound {

/// The share of each input that `mixture` holds.
std::vector<double> placed_shares(const Source& source, const Mixture& mixture);

/// Scales each input's masses so that they sum to its probability. False if one has none.
[[nodiscard]] bool place_exactly(const Source& source, Mixture& mixture);

/// Gives a `share` of every input to `other`, which has the same outputs.
void blend(Mixture& mixture, const Mixture& other, double share);

/// For kAverage and kWeighted: the share to blend in from a mechanism that is independent of the
/// secret, so that `mixture` comes down to the region's level. Zero when it is there already.
double share_to_blend(const Source& source, const Region& region, const Mixture& mixture);

/// Lays `masses` end to end and cuts the line into parts in the proportions of `sizes`. The parts
/// hold at most masses.size() + sizes.size() entries in all.
Mixture cut_in_proportion(const Sparse& masses, const std::vector<double>& sizes);

/// Splits `output` into parts that have its lifts, up to rounding, and that hold at most
/// `most_inputs` inputs each, or four times the number of secret values if that is more.
Mixture parts_alike(const Source& source, Sparse output, std::size_t most_inputs);

/// Splits `output` into sparse parts that have its lifts, in the proportions of `sizes`.
Mixture split_alike(const Source& source, const Sparse& output, const std::vector<double>& sizes);

}  // namespace leakbound
