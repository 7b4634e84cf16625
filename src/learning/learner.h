// From a table to a learned mechanism. docs/learning.md has the method.
#pragma once

#include <optional>

#include "leakbound/curve.h"
#include "leakbound/learn.h"
#include "learning/ladder.h"
#include "learning/split_table.h"

namespace leakbound {

/// `problem` with its confidence and its canonical criterion. Throws InputError for what cannot be
/// learned on any table.
Problem settled_for_learning(Problem problem, const LearnOptions& options);

/// The trees and the cells of one table, which serve every epsilon.
class Learner {
 public:
  /// `problem` must be settled, and `control` must outlive it.
  Learner(const Table& table, Problem problem, const LearnOptions& options, Control& control);

  /// What is expected at each epsilon. It uses no held-out row but for its secret.
  [[nodiscard]] Curve estimate_curve(const CurveOptions& options) const;

  /// Tests on the held-out rows. Each call spends the risk that the confidence allows.
  [[nodiscard]] Design certify() const;

 private:
  [[nodiscard]] TestedBound bound_for(const Criterion& criterion) const;
  /// With no scores in its outputs yet.
  [[nodiscard]] MechanismSpec spec_of(const Matrix& kernel) const;
  /// Of the secret, the cell and the target. `cells` has one for every row of the table.
  [[nodiscard]] Counts count_cells(std::span<const std::uint32_t> rows,
                                   std::span<const std::uint8_t> cells) const;

  Problem problem_;
  std::size_t most_outputs_;
  Control& control_;
  SplitTable table_;
  Encoder encoder_;
  std::string cell_column_;
  /// For each row of the table. Only those to design on are filled in.
  std::vector<std::uint8_t> unbiased_cells_;
  CellTable design_{1, {0}, 1, false};
};

}  // namespace leakbound
