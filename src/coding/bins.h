#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "leakbound/coding.h"

namespace leakbound {

inline constexpr std::size_t kMostBins = 10'000;

/// Throws InputError for a rule that fits no column.
void validate_bin_rule(const std::string& column, const BinRule& rule);

/// The coding of the one column of `counts`, which `rules` must bin.
ColumnCoding fit_bins(const Counts& counts, const CodingRules& rules);

// The rest are steps of fit_bins(), for a reader that cannot hold every value of the column.

/// The kind and the missing markers of a column that holds `cells`, and as much of its notation as
/// `rules` give.
ColumnCoding unsettled_bins(const std::string& column, const Cells& cells,
                            const CodingRules& rules);

/// The edges that a rule with edges or a width gives to values from `low` to `high`.
std::vector<double> edges_between(const std::string& column, const BinRule& rule,
                                  const ColumnCoding& form, double low, double high);

/// `below` has the weight under each of some rising values, and then the total. This marks those
/// beside which a cut is considered. Merging unmarked neighbours changes no quantile.
std::vector<bool> values_deciding_quantiles(const std::vector<double>& below, std::size_t bins);

}  // namespace leakbound
