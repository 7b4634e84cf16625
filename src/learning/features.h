// Turns the columns of a table into the byte codes that trees are trained on.
#pragma once

#include <span>

#include "coding/scoring.h"
#include "model/held_column.h"

namespace leakbound {

struct Features {
  std::vector<FeatureColumn> columns{};
  CodeColumns codes{};

  /// Chooses how to code `column` from its own rows alone, and adds their codes. `rules` may name
  /// markers of missing values, and settle how numbers and dates are written.
  void add(const HeldColumn& column, const CodingRules& rules);
};

/// The keys of as many of the column's categories as have codes, however rare.
Cells commonest_keys(const HeldColumn& column);

/// The code of each row.
std::vector<std::uint8_t> codes_of(const FeatureColumn& feature, const HeldColumn& column);

/// How a target of many numbers is written. Nothing for one whose values are classes.
std::optional<QuantityFormat> format_of_amounts(const HeldColumn& target, const CodingRules& rules);

/// Each value of the column as an amount, where `format` reads it.
std::vector<std::optional<double>> amounts_of(const HeldColumn& column,
                                              const QuantityFormat& format);

/// Rising values that cut the rows which have an amount into at most `parts` of nearly equal size.
/// Each is the first value of a part.
std::vector<double> quantile_edges(const HeldColumn& column,
                                   std::span<const std::optional<double>> amounts,
                                   std::size_t parts);

}  // namespace leakbound
