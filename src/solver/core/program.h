#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "model/source.h"
#include "solver/core/linear_program.h"

namespace leakbound {

/// A dense and feasible LinearProgram that is built a column at a time, and that keeps its last
/// good solution when a solve fails.
class GrowingProgram {
 public:
  /// A row that must equal `value`, or with `at_most` not exceed it.
  void add_row(double value, bool at_most = false);
  /// `entries` may be of either sign.
  void add_column(Sparse entries, double cost);
  /// Adds to a variable's value in the point from which the first solve starts.
  void add_to_start(std::size_t column, double value) { columns_[column].value += value; }
  /// Removes the rows and columns marked. No other column may have an entry in such a row.
  void remove(const std::vector<bool>& rows, const std::vector<bool>& columns);

  enum class Outcome {
    kOptimal,
    kImproved,  ///< Stopped early at a better feasible point. The duals are the old ones.
    kFailed,    ///< Nothing has changed.
  };
  Outcome solve(Budget& budget);
  /// Drives the residual from the simplex method's tolerance down to rounding error.
  void refine();

  [[nodiscard]] std::size_t rows() const { return duals_.size(); }
  [[nodiscard]] double value(std::size_t column) const { return columns_[column].value; }
  [[nodiscard]] double dual(std::size_t row) const { return duals_[row]; }
  [[nodiscard]] bool is_basic(std::size_t column) const { return columns_[column].is_basic; }
  /// Marks the unused columns whose reduced cost per unit of `size` is highest, so that about
  /// `kept` remain. Marks none until there are many more than that.
  [[nodiscard]] std::vector<bool> unpromising(std::size_t kept,
                                              const std::function<double(std::size_t)>& size) const;

 private:
  struct Column {
    double cost;
    double value = 0;
    double reduced_cost = -1;  // Promising until it has been through a solve.
    bool is_basic = false;
  };

  /// Hands the new rows and columns over, since Clp is slow to take them one by one.
  void flush();

  LinearProgram program_{{}, LinearProgram::Kind::kDense};
  std::vector<LinearProgram::Row> new_rows_;
  std::vector<LinearProgram::Column> new_columns_;
  std::vector<double> duals_;
  std::vector<Column> columns_;
  bool has_basis_ = false;
};

}  // namespace leakbound
