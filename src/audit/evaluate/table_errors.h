// How far the one-way and two-way tables of a release are from the true ones.
#pragma once

#include <optional>
#include <span>

#include "model/held_column.h"

namespace leakbound {

/// Numbers and dates count by the deciles of the true column. Each error is a total variation.
struct TableErrors {
  double unchanged = 0;
  /// The share that would be unchanged if the released rows were in a random order.
  double unchanged_by_chance = 0;
  /// The greatest over the columns.
  double margin_error = 0;
  /// The mean over the pairs of columns, if there are any.
  std::optional<double> pair_error{};
  /// The share of the unique records that appear whole in the release, if there are any.
  std::optional<double> verbatim{};
};

/// For the columns whose names both have, or nothing without any. Two-way tables are taken on
/// evenly spaced rows, when all the rows times the pairs would be more than `most_pair_cells`.
std::optional<TableErrors> table_errors(std::span<const HeldColumn> truth,
                                        std::span<const HeldColumn> released,
                                        double most_pair_cells);

}  // namespace leakbound
