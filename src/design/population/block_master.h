#pragma once

#include <cstdint>
#include <optional>
#include <unordered_set>
#include <vector>

#include "design/population/column_program.h"
#include "solver/core/program.h"

namespace leakbound::population {

struct Output {
  Column column;
  /// For accuracy utility: which of the block's values it releases.
  std::uint32_t value = 0;
};

/// The linear program that makes a kernel of least cost from known allowed columns k_u:
///
///     minimise    sum_u w_u cost(k_u)
///     subject to  sum_u w_u k_u(c) = 1                      for each class c
///                 sum_u w_u mass(k_u) = P(v), over u of v   with keep_distribution, for each v
///                 sum_u w_u mass(k_u) D(k_u) <= level       with a `mean` region, for each view
///
/// A region of Shape::kWeighted, which needs accuracy utility, has that last row for each v.
/// It starts from a kernel that says nothing, so there is an answer at every moment.
class BlockMaster {
 public:
  /// `mean` needs views that are exact. The block and the views must outlive it.
  BlockMaster(const Block& block, const std::vector<View>& views,
              const std::optional<Region>& mean);

  [[nodiscard]] Sparse masses(const Column& column) const;
  /// H(T|u) in nats, or the expected cost of the moves, per unit of mass.
  [[nodiscard]] double cost(const Output& output) const;
  /// What one more unit of mass in this output would change the objective by, at these prices.
  [[nodiscard]] double reduced_cost(const Output& output, const std::vector<double>& prices) const;
  /// Returns false when the program already has it.
  bool add(Output output);
  /// Returns whether the optimum over the known columns was reached.
  bool solve(Budget& budget);
  /// Brings the kernel to full precision.
  void refine() { program_.refine(); }

  /// Per unit of each class's mass.
  [[nodiscard]] const std::vector<double>& prices() const { return prices_; }
  /// The outputs in use, scaled so that they sum to 1 for each class.
  [[nodiscard]] std::vector<Output> kernel() const;
  [[nodiscard]] double objective() const;

 private:
  [[nodiscard]] std::uint64_t key(const Output& output) const;
  [[nodiscard]] std::uint32_t rows_per_view() const;
  /// The entries in the rows after the classes' and the levels'.
  [[nodiscard]] Sparse side_entries(const Output& output) const;
  void drop_unpromising();

  const Block& block_;
  const std::vector<View>& views_;
  std::optional<Region> mean_;
  std::uint32_t classes_;
  GrowingProgram program_;
  std::vector<Output> outputs_;  // The program's columns after its first.
  std::unordered_set<std::uint64_t> keys_;
  std::vector<double> prices_;
};

}  // namespace leakbound::population
