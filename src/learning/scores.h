// What each group of a learned mechanism says of the target.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "learning/cell_table.h"
#include "learning/split_table.h"

namespace leakbound {

struct ScoredGroups {
  /// With its outputs in the order of their last score.
  Matrix kernel{};
  /// "group", then "score" or a score for each class.
  Columns columns{};
  std::vector<Cells> outputs{};
  /// How well the scores predict the held-out rows. The first two are for classes: the mean AUC of
  /// each against the rest, and the share that the likeliest class gets right.
  std::optional<double> auc{};
  std::optional<double> accuracy{};
  std::optional<double> r_squared{};
};

/// `cells` has one for each row of the table, from trees that have not seen it. The scores are
/// labels, on which the certificate does not depend, so the held-out rows help to set them.
ScoredGroups score_groups(const SplitTable& table, const CellTable& design,
                          std::span<const std::uint8_t> cells, const Matrix& kernel);

}  // namespace leakbound
