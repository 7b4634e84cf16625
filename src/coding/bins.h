#pragma once

#include <cstddef>
#include <string>

#include "leakbound/coding.h"

namespace leakbound {

inline constexpr std::size_t kMostBins = 10'000;

/// Throws InputError for a rule that fits no column.
void validate_bin_rule(const std::string& column, const BinRule& rule);

/// The coding of the one column of `counts`, which `rules` must bin.
ColumnCoding fit_bins(const Counts& counts, const CodingRules& rules);

}  // namespace leakbound
