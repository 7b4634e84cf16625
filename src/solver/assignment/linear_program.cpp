#include "solver/assignment/linear_program.h"

#include <ClpSimplex.hpp>
#include <CoinError.hpp>
#include <algorithm>

#include "leakbound/error.h"
#include "solver/assignment/first_order.h"
#include "solver/core/simplex_meter.h"

namespace leakbound {
namespace {

// Refinement solves for the correction at this magnification.
constexpr double kMagnification = 1e6;
// Clp treats far larger bounds as absent.
constexpr double kLongestCorrection = 1e6;
constexpr int kAutomaticScaling = 3;

double pivot_work(const ClpSimplex& model) {
  return 2000 + 8.0 * model.numberRows() + 2.0 * model.numberColumns();
}

bool run(ClpSimplex& model, LinearProgram::Method method, Budget& budget) {
  budget.spend(1e5 + 300.0 * model.numberRows() + 100.0 * model.numberColumns());
  if (budget.exhausted()) {
    return false;
  }
  const SimplexMeter meter(budget, pivot_work(model), kSolvingStage);
  model.passInEventHandler(&meter);
  model.setPerturbation(50);
  // A solve that takes more pivots than this is going round in circles.
  model.setMaximumIterations(200 + 10 * model.numberRows() + model.numberColumns());
  try {
    if (method == LinearProgram::Method::kDual) {
      model.dual();
    } else {
      model.primal(method == LinearProgram::Method::kFromValues ? 1 : 0);
    }
  } catch (const CoinError& error) {
    throw Error("the linear program failed: " + error.message());
  }
  return model.isProvenOptimal();
}

double finite_bound(double bound) { return std::clamp(bound, -COIN_DBL_MAX, COIN_DBL_MAX); }

// Moves the origin to `values` and magnifies, so that what they leave unmet becomes visible.
void recentre(ClpSimplex& model, const std::vector<double>& values) {
  const CoinPackedMatrix& matrix = *model.matrix();
  std::vector<long double> activities(model.numberRows());
  for (int column = 0; column < model.numberColumns(); ++column) {
    const auto entries = matrix.getVector(column);
    for (int i = 0; i < entries.getNumElements(); ++i) {
      activities[entries.getIndices()[i]] +=
          static_cast<long double>(entries.getElements()[i]) * values[column];
    }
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

LinearProgram::LinearProgram(const std::vector<Row>& rows)
    : model_(std::make_unique<ClpSimplex>()) {
  model_->setLogLevel(0);
  model_->resize(static_cast<int>(rows.size()), 0);
  for (int row = 0; row < model_->numberRows(); ++row) {
    model_->setRowBounds(row, finite_bound(rows[row].lowest), finite_bound(rows[row].highest));
  }
  model_->createStatus();
  // The caller scales the rows, so that the tolerances mean something to it.
  model_->scaling(0);
  model_->setPrimalTolerance(kTolerance);
  model_->setDualTolerance(kTolerance);
}

LinearProgram::~LinearProgram() = default;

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
  model_->addColumns(static_cast<int>(columns.size()), nullptr, nullptr, nullptr, starts.data(),
                     rows.data(), coefficients.data());
  for (int column = first; column < model_->numberColumns(); ++column) {
    model_->setColumnStatus(column, ClpSimplex::atLowerBound);
    model_->primalColumnSolution()[column] = 0;
  }
}

void LinearProgram::remove_columns(const std::vector<int>& columns) {
  model_->deleteColumns(static_cast<int>(columns.size()), columns.data());
}

void LinearProgram::set_cost(std::size_t column, double cost) {
  model_->setObjectiveCoefficient(static_cast<int>(column), cost);
}

void LinearProgram::make_basic(std::size_t column, std::size_t row) {
  model_->setColumnStatus(static_cast<int>(column), ClpSimplex::basic);
  model_->setRowStatus(static_cast<int>(row), ClpSimplex::atUpperBound);
}

bool LinearProgram::solve(Method method, Budget& budget) {
  optimal_ = run(*model_, method, budget);
  // When one method loses its way among tiny coefficients, the other often recovers.
  if (!optimal_) {
    optimal_ = run(*model_, method == Method::kDual ? Method::kPrimal : Method::kDual, budget);
  }
  // Failing that, the basis itself is suspect. Start afresh, and let Clp scale as it sees fit.
  for (const Method retry : {Method::kDual, Method::kPrimal}) {
    if (!optimal_ && !budget.exhausted()) {
      forget_solution();
      model_->scaling(kAutomaticScaling);
      optimal_ = run(*model_, retry, budget);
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

double LinearProgram::basis_work() const { return pivot_work(*model_) * model_->numberRows(); }

std::size_t LinearProgram::rows() const { return model_->numberRows(); }

bool LinearProgram::is_basic(std::size_t column) const {
  return model_->getColumnStatus(static_cast<int>(column)) == ClpSimplex::basic;
}

std::span<const double> LinearProgram::values() const {
  return {model_->primalColumnSolution(), static_cast<std::size_t>(model_->numberColumns())};
}

std::span<const double> LinearProgram::duals() const { return {model_->dualRowSolution(), rows()}; }

std::vector<double> LinearProgram::refined_values(Budget& budget) const {
  std::vector<double> refined(values().begin(), values().end());
  // Rows that depend on each other agree only to the rounding of their coefficients, and under
  // magnification that can look infeasible.
  const double rounding = kMagnification * 1e-16 * static_cast<double>(rows());
  for (const double tolerance :
       {kTolerance, kTolerance + rounding, 100 * (kTolerance + rounding)}) {
    ClpSimplex correction(*model_);
    recentre(correction, refined);
    correction.setPrimalTolerance(tolerance);
    // The dual method needs a basis that is optimal, as any is when nothing has a cost.
    for (int column = 0; !optimal_ && column < correction.numberColumns(); ++column) {
      correction.setObjectiveCoefficient(column, 0);
    }
    if (run(correction, Method::kDual, budget)) {
      for (std::size_t column = 0; column < refined.size(); ++column) {
        refined[column] += correction.primalColumnSolution()[column] / kMagnification;
      }
      break;
    }
  }
  return refined;
}

}  // namespace leakbound
