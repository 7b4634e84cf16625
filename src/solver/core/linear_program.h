#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "model/source.h"
#include "solver/core/control.h"

class ClpSimplex;

namespace leakbound {

inline constexpr std::string_view kSolvingStage = "assigning values to outputs";

/// The one wrapper of Clp: the least cost of non-negative variables whose rows lie within bounds.
/// Rows and columns come and go, and each solve starts from the basis that the last one left. The
/// caller scales them to about 1.
class LinearProgram {
 public:
  /// How far a solution may break a row, and a reduced cost fall below zero.
  static constexpr double kTolerance = 1e-9;

  struct Row {
    double lowest = 0;
    double highest = 0;
  };
  /// Coefficients of either sign, by row.
  using Column = std::vector<Entry>;
  enum class Method {
    kPrimal,
    kDual,
    kFromValues,  ///< The primal method, starting from the values and not from a basis.
  };

  enum class Kind {
    kSparse,  ///< Large and sparse, and perhaps infeasible.
    kDense,   ///< Few rows with full columns. It is feasible, so any other verdict is rounding.
  };

  explicit LinearProgram(const std::vector<Row>& rows, Kind kind = Kind::kSparse,
                         double row_tolerance = kTolerance, double cost_tolerance = kTolerance);
  LinearProgram(const LinearProgram&) = delete;
  LinearProgram& operator=(const LinearProgram&) = delete;
  ~LinearProgram();

  /// `entries` are by column.
  void add_row(Row row, const std::vector<Entry>& entries);
  void add_empty_rows(const std::vector<Row>& rows);
  void remove_rows(const std::vector<int>& rows);
  /// Appends columns of cost zero.
  void add_columns(const std::vector<Column>& columns);
  /// Removes columns that are not basic. The rest keep their order.
  void remove_columns(const std::vector<int>& columns);
  void set_cost(std::size_t column, double cost);
  /// For Method::kFromValues.
  void set_value(std::size_t column, double value);
  /// Puts a column into the basis in place of a row's slack.
  void make_basic(std::size_t column, std::size_t row);

  /// Whether an optimum was reached. If not, the budget ran out or the program looks infeasible.
  bool solve(Method method, Budget& budget);

  /// Moves the values and the duals towards an optimum by a first-order method. It leaves no basis.
  void approach(std::size_t steps, Budget& budget);

  /// Sets all values and duals to zero, and empties the basis.
  void forget_solution();

  /// Roughly the work of pivoting a whole basis into place.
  [[nodiscard]] double basis_work() const;
  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] bool is_basic(std::size_t column) const;
  [[nodiscard]] bool is_slack(std::size_t row) const;
  [[nodiscard]] std::span<const double> values() const;
  [[nodiscard]] std::span<const double> reduced_costs() const;
  [[nodiscard]] std::span<const double> duals() const;
  /// The most by which these values miss a row's bounds.
  [[nodiscard]] double violation(std::span<const double> values) const;
  /// The values after a step of iterative refinement, which leaves errors near rounding.
  /// They are returned as they are when that step fails.
  [[nodiscard]] std::vector<double> refined_values(Budget& budget) const {
    return refined({values().begin(), values().end()}, budget);
  }
  /// The same for values from an earlier solve.
  [[nodiscard]] std::vector<double> refined(std::vector<double> earlier, Budget& budget) const;

 private:
  std::unique_ptr<ClpSimplex> model_;
  Kind kind_;
  double row_tolerance_;
  bool optimal_ = false;
  double step_weight_ = 1;
};

}  // namespace leakbound
