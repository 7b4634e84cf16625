#include "solver/core/linear_program.h"

#include <ClpEventHandler.hpp>
#include <ClpFactorization.hpp>
#include <ClpSimplex.hpp>
#include <CoinError.hpp>
#include <algorithm>

#include "leakbound/error.h"
#include "solver/core/first_order.h"

namespace leakbound {
namespace {

// Refinement solves for the correction at this magnification.
constexpr double kMagnification = 1e6;
// Clp treats far larger bounds as absent.
constexpr double kLongestCorrection = 1e6;
constexpr int kAutomaticScaling = 3;

using Kind = LinearProgram::Kind;

/// Charges Clp's work to a budget, reports progress, and stops the solve when the budget is spent.
class SimplexMeter : public ClpEventHandler {
 public:
  /// `pivot_work` leaves out the factors of the basis, which are measured as they fill in.
  SimplexMeter(Budget& budget, double pivot_work, std::string_view stage)
      : budget_(&budget), pivot_work_(pivot_work), stage_(stage) {}

  int event(Event event) override {
    constexpr int kGoOn = -1;
    constexpr int kStop = 0;
    constexpr double kWorkPerReport = 1e8;
    if (event == endOfIteration) {
      const int fill_in = model_->factorization()->numberElements() - 2 * model_->numberRows();
      budget_->spend(pivot_work_ + 3.0 * std::max(fill_in, 0));
    } else if (event == endOfFactorization) {
      budget_->spend(1e4 + 100.0 * model_->numberRows() + 20.0 * model_->numberColumns());
    } else {
      return kGoOn;
    }
    if (budget_->spent() >= next_report_) {
      next_report_ = budget_->spent() + kWorkPerReport;
      budget_->report(stage_);
    }
    return budget_->exhausted() ? kStop : kGoOn;
  }

  [[nodiscard]] ClpEventHandler* clone() const override { return new SimplexMeter(*this); }

 private:
  Budget* budget_;
  double pivot_work_;
  std::string_view stage_;
  double next_report_ = 0;
};

// Fitted to Clp, whose pivots price every entry of a dense program.
double pivot_work(const ClpSimplex& model, Kind kind) {
  return 2000 + (kind == Kind::kDense ? 1.5 * model.getNumElements() + 15.0 * model.numberRows()
                                      : 8.0 * model.numberRows() + 2.0 * model.numberColumns());
}

bool run(ClpSimplex& model, Kind kind, LinearProgram::Method method, Budget& budget) {
  const bool is_dense = kind == Kind::kDense;
  budget.spend(1e5 + (is_dense ? 20 * pivot_work(model, kind)
                               : 300.0 * model.numberRows() + 100.0 * model.numberColumns()));
  if (budget.exhausted() && !is_dense) {
    return false;
  }
  const SimplexMeter meter(budget, pivot_work(model, kind), is_dense ? "searching" : kSolvingStage);
  model.passInEventHandler(&meter);
  // A solve that takes more pivots than this is going round in circles.
  model.setMaximumIterations(is_dense ? 5000 + 200 * model.numberRows()
                                      : 200 + 10 * model.numberRows() + model.numberColumns());
  if (!is_dense) {
    model.setPerturbation(50);
  }
  try {
    if (method == LinearProgram::Method::kDual) {
      model.dual();
    } else {
      model.primal(method == LinearProgram::Method::kFromValues ? 1 : 0);
    }
  } catch (const CoinError& error) {
    // Clp's own exception is no std::exception, and would escape every caller.
    throw Error("the linear program failed: " + error.message());
  }
  const ClpEventHandler unmetered;
  model.passInEventHandler(&unmetered);
  return model.isProvenOptimal();
}

double finite_bound(double bound) { return std::clamp(bound, -COIN_DBL_MAX, COIN_DBL_MAX); }

std::vector<long double> activities_of(const ClpSimplex& model, std::span<const double> values) {
  std::vector<long double> activities(model.numberRows());
  for (int column = 0; column < model.numberColumns(); ++column) {
    const auto entries = model.matrix()->getVector(column);
    for (int i = 0; values[column] != 0 && i < entries.getNumElements(); ++i) {
      activities[entries.getIndices()[i]] +=
          static_cast<long double>(entries.getElements()[i]) * values[column];
    }
  }
  return activities;
}

// Moves the origin to `values` and magnifies, so that what they leave unmet becomes visible.
void recentre(ClpSimplex& model, const std::vector<double>& values) {
  const std::vector<long double> activities = activities_of(model, values);
  for (int column = 0; column < model.numberColumns(); ++column) {
    model.setColumnLower(column, -std::min(values[column] * kMagnification, kLongestCorrection));
  }
  for (int row = 0; row < model.numberRows(); ++row) {
    const auto shifted = [&](double bound) {
      return std::abs(bound) == COIN_DBL_MAX
                 ? bound
                 : std::clamp(static_cast<double>((bound - activities[row]) * kMagnification),
                              -kLongestCorrection, kLongestCorrection);
    };
    model.setRowBounds(row, shifted(model.rowLower()[row]), shifted(model.rowUpper()[row]));
  }
}

}  // namespace

LinearProgram::LinearProgram(const std::vector<Row>& rows, Kind kind, double row_tolerance,
                             double cost_tolerance)
    : model_(std::make_unique<ClpSimplex>()), kind_(kind), row_tolerance_(row_tolerance) {
  model_->setLogLevel(0);
  add_empty_rows(rows);
  // The caller scales the rows, so that the tolerances mean something to it.
  model_->scaling(0);
  model_->setPrimalTolerance(row_tolerance);
  model_->setDualTolerance(cost_tolerance);
  // Otherwise each solve takes a megabyte from the system and gives it back, however small it is.
  model_->factorization()->setPersistenceFlag(kind == Kind::kDense ? 1 : 0);
}

LinearProgram::~LinearProgram() = default;

void LinearProgram::add_empty_rows(const std::vector<Row>& rows) {
  const int first = model_->numberRows();
  if (!rows.empty()) {
    const std::vector<CoinBigIndex> starts(rows.size() + 1);
    model_->addRows(static_cast<int>(rows.size()), nullptr, nullptr, starts.data(), nullptr,
                    nullptr);
  }
  if (!model_->statusExists()) {
    model_->createStatus();
  }
  for (int row = first; row < model_->numberRows(); ++row) {
    const auto [lowest, highest] = rows[row - first];
    model_->setRowBounds(row, finite_bound(lowest), finite_bound(highest));
    model_->setRowStatus(row, ClpSimplex::basic);
  }
}

void LinearProgram::add_row(Row row, const std::vector<Entry>& entries) {
  std::vector<int> columns;
  std::vector<double> coefficients;
  for (const auto& [column, coefficient] : entries) {
    columns.push_back(static_cast<int>(column));
    coefficients.push_back(coefficient);
  }
  model_->addRow(static_cast<int>(columns.size()), columns.data(), coefficients.data(),
                 finite_bound(row.lowest), finite_bound(row.highest));
  model_->setRowStatus(model_->numberRows() - 1, ClpSimplex::basic);
}

void LinearProgram::remove_rows(const std::vector<int>& rows) {
  if (!rows.empty()) {
    model_->deleteRows(static_cast<int>(rows.size()), rows.data());
  }
}

void LinearProgram::add_columns(const std::vector<Column>& columns) {
  if (columns.empty()) {
    return;
  }
  std::vector<CoinBigIndex> starts{0};
  std::vector<int> rows;
  std::vector<double> coefficients;
  for (const auto& column : columns) {
    for (const auto& [row, coefficient] : column) {
      if (coefficient != 0) {
        rows.push_back(static_cast<int>(row));
        coefficients.push_back(coefficient);
      }
    }
    starts.push_back(static_cast<CoinBigIndex>(rows.size()));
  }
  const int first = model_->numberColumns();
  optimal_ = optimal_ && kind_ == Kind::kSparse;
  model_->addColumns(static_cast<int>(columns.size()), nullptr, nullptr, nullptr, starts.data(),
                     rows.data(), coefficients.data());
  for (int column = first; column < model_->numberColumns(); ++column) {
    model_->setColumnStatus(column, ClpSimplex::atLowerBound);
    model_->primalColumnSolution()[column] = 0;
  }
}

void LinearProgram::remove_columns(const std::vector<int>& columns) {
  if (!columns.empty()) {
    model_->deleteColumns(static_cast<int>(columns.size()), columns.data());
  }
}

void LinearProgram::set_value(std::size_t column, double value) {
  model_->primalColumnSolution()[column] = value;
}

void LinearProgram::set_cost(std::size_t column, double cost) {
  model_->setObjectiveCoefficient(static_cast<int>(column), cost);
}

void LinearProgram::make_basic(std::size_t column, std::size_t row) {
  model_->setColumnStatus(static_cast<int>(column), ClpSimplex::basic);
  model_->setRowStatus(static_cast<int>(row), ClpSimplex::atUpperBound);
}

bool LinearProgram::solve(Method method, Budget& budget) {
  optimal_ = run(*model_, kind_, method, budget);
  if (kind_ == Kind::kDense) {
    // Rare values can cause trouble that a fresh start, or a wider tolerance, gets round.
    for (const double tolerance : {row_tolerance_, 1e-8, 1e-7, 5e-7}) {
      if (!optimal_ && !budget.exhausted()) {
        model_->setPrimalTolerance(tolerance);
        model_->allSlackBasis(true);
        optimal_ = run(*model_, kind_, Method::kDual, budget);
      }
    }
    model_->setPrimalTolerance(row_tolerance_);
    return optimal_;
  }
  // When one method loses its way among tiny coefficients, the other often recovers.
  if (!optimal_) {
    optimal_ =
        run(*model_, kind_, method == Method::kDual ? Method::kPrimal : Method::kDual, budget);
  }
  // Failing that, the basis itself is suspect. Start afresh, and let Clp scale as it sees fit.
  for (const Method retry : {Method::kDual, Method::kPrimal}) {
    if (!optimal_ && !budget.exhausted()) {
      forget_solution();
      model_->scaling(kAutomaticScaling);
      optimal_ = run(*model_, kind_, retry, budget);
      model_->scaling(0);
    }
  }
  return optimal_;
}

void LinearProgram::approach(std::size_t steps, Budget& budget) {
  const std::size_t columns = values().size();
  PlainProgram plain;
  plain.costs.assign(model_->objective(), model_->objective() + columns);
  plain.lowest.assign(model_->rowLower(), model_->rowLower() + rows());
  plain.highest.assign(model_->rowUpper(), model_->rowUpper() + rows());
  ColumnMatrix& matrix = plain.matrix;
  for (int column = 0; column < model_->numberColumns(); ++column) {
    const auto entries = model_->matrix()->getVector(column);
    const int size = entries.getNumElements();
    matrix.rows.insert(matrix.rows.end(), entries.getIndices(), entries.getIndices() + size);
    matrix.values.insert(matrix.values.end(), entries.getElements(), entries.getElements() + size);
    matrix.starts.push_back(matrix.rows.size());
  }
  approach_optimum(std::move(plain), steps, {model_->primalColumnSolution(), columns},
                   {model_->dualRowSolution(), rows()}, step_weight_, budget);
  optimal_ = false;
  budget.report(kSolvingStage);
}

void LinearProgram::forget_solution() {
  model_->allSlackBasis(true);
  std::fill_n(model_->dualRowSolution(), rows(), 0);
}

double LinearProgram::basis_work() const {
  return pivot_work(*model_, kind_) * model_->numberRows();
}

std::size_t LinearProgram::rows() const { return model_->numberRows(); }

bool LinearProgram::is_basic(std::size_t column) const {
  return model_->getColumnStatus(static_cast<int>(column)) == ClpSimplex::basic;
}

std::span<const double> LinearProgram::values() const {
  return {model_->primalColumnSolution(), static_cast<std::size_t>(model_->numberColumns())};
}

std::span<const double> LinearProgram::duals() const { return {model_->dualRowSolution(), rows()}; }

std::span<const double> LinearProgram::reduced_costs() const {
  return {model_->dualColumnSolution(), values().size()};
}

bool LinearProgram::is_slack(std::size_t row) const {
  return model_->getRowStatus(static_cast<int>(row)) == ClpSimplex::basic;
}

double LinearProgram::violation(std::span<const double> values) const {
  const std::vector<long double> activities = activities_of(*model_, values);
  long double worst = 0;
  for (std::size_t row = 0; row < activities.size(); ++row) {
    worst = std::max({worst, model_->rowLower()[row] - activities[row],
                      activities[row] - model_->rowUpper()[row]});
  }
  return static_cast<double>(worst);
}

std::vector<double> LinearProgram::refined(std::vector<double> earlier, Budget& budget) const {
  // Rows that depend on each other agree only to the rounding of their coefficients, and under
  // magnification that can look infeasible.
  const double rounding = kMagnification * 1e-16 * static_cast<double>(rows());
  for (const double tolerance :
       {kTolerance, kTolerance + rounding, 100 * (kTolerance + rounding)}) {
    ClpSimplex correction(*model_);
    recentre(correction, earlier);
    correction.setPrimalTolerance(tolerance);
    // The dual method needs a basis that is optimal, as any is when only the others have a cost.
    for (int column = 0; !optimal_ && column < correction.numberColumns(); ++column) {
      correction.setObjectiveCoefficient(column,
                                         kind_ == Kind::kDense && !is_basic(column) ? 1 : 0);
    }
    if (run(correction, kind_, Method::kDual, budget)) {
      for (std::size_t column = 0; column < earlier.size(); ++column) {
        earlier[column] += correction.primalColumnSolution()[column] / kMagnification;
      }
      break;
    }
  }
  return earlier;
}

}  // namespace leakbound
