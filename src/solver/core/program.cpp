#include "solver/core/program.h"

#include <ClpFactorization.hpp>
#include <ClpSimplex.hpp>
#include <CoinError.hpp>
#include <algorithm>

#include "leakbound/error.h"
#include "solver/core/simplex_meter.h"

namespace leakbound {
namespace {

constexpr double kTolerance = 1e-9;
// Clp takes no finer tolerance on the duals, but magnifying the costs has that effect.
constexpr double kCostScale = 100;
// A solution that misses a row by more than this is a failure of the simplex method.
constexpr double kLargestViolation = 1e-6;

// Values below this are the noise of a degenerate basis.
double cleaned(double value) { return value > 1e-15 ? value : 0; }

// Clp's own exception is no std::exception, and would escape every caller.
template <typename Solve>
void attempt(const Solve& solve) {
  try {
    solve();
  } catch (const CoinError& error) {
    throw Error("the linear program failed: " + error.message());
  }
}

// Erases the marked items, and returns where they were.
template <typename Item>
std::vector<int> erase_marked(std::vector<Item>& items, const std::vector<bool>& marked) {
  std::vector<int> erased;
  std::vector<Item> kept;
  for (std::size_t k = 0; k < items.size(); ++k) {
    if (marked[k]) {
      erased.push_back(static_cast<int>(k));
    } else {
      kept.push_back(std::move(items[k]));
    }
  }
  items = std::move(kept);
  return erased;
}

}  // namespace

GrowingProgram::GrowingProgram() : lp_(std::make_unique<ClpSimplex>()) {
  lp_->setLogLevel(0);
  lp_->scaling(0);
  lp_->setPrimalTolerance(kTolerance);
  lp_->setDualTolerance(kTolerance);
  // Otherwise each solve takes a megabyte from the system and gives it back, however small it is.
  lp_->factorization()->setPersistenceFlag(1);
}

GrowingProgram::~GrowingProgram() = default;

void GrowingProgram::add_row(double value, bool at_most) { rows_.push_back({value, at_most}); }

void GrowingProgram::add_column(Sparse entries, double cost) {
  columns_.push_back({std::move(entries), cost});
}

void GrowingProgram::flush() {
  const int known_rows = lp_->numberRows();
  const int known_columns = lp_->numberColumns();
  std::vector<CoinBigIndex> starts(rows_.size() - known_rows + 1);
  if (starts.size() > 1) {
    lp_->addRows(static_cast<int>(starts.size()) - 1, nullptr, nullptr, starts.data(), nullptr,
                 nullptr);
  }
  starts = {0};
  std::vector<int> rows;
  std::vector<double> entries;
  std::vector<double> costs;
  for (std::size_t j = known_columns; j < columns_.size(); ++j) {
    for (const auto& [row, entry] : columns_[j].entries) {
      rows.push_back(static_cast<int>(row));
      entries.push_back(entry);
    }
    starts.push_back(static_cast<CoinBigIndex>(rows.size()));
    costs.push_back(kCostScale * columns_[j].cost);
  }
  if (!costs.empty()) {
    lp_->addColumns(static_cast<int>(costs.size()), nullptr, nullptr, costs.data(), starts.data(),
                    rows.data(), entries.data());
  }
  if (!lp_->statusExists()) {
    lp_->createStatus();
  }
  for (int i = known_rows; i < lp_->numberRows(); ++i) {
    lp_->setRowBounds(i, rows_[i].at_most ? -COIN_DBL_MAX : rows_[i].value, rows_[i].value);
    lp_->setRowStatus(i, ClpSimplex::basic);
  }
  for (int j = known_columns; j < lp_->numberColumns(); ++j) {
    lp_->setColumnStatus(j, ClpSimplex::atLowerBound);
    lp_->primalColumnSolution()[j] = columns_[j].value;
  }
}

std::vector<bool> GrowingProgram::unpromising(
    std::size_t kept, const std::function<double(std::size_t)>& size) const {
  std::vector<std::pair<double, std::size_t>> idle;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (!columns_[j].is_basic && columns_[j].value == 0 && columns_[j].reduced_cost >= 0) {
      idle.emplace_back(columns_[j].reduced_cost / size(j), j);
    }
  }
  std::vector<bool> marked(columns_.size());
  if (idle.size() > kept + kept / 2) {
    std::sort(idle.begin(), idle.end());
    for (std::size_t k = kept; k < idle.size(); ++k) {
      marked[idle[k].second] = true;
    }
  }
  return marked;
}

void GrowingProgram::remove(const std::vector<bool>& rows, const std::vector<bool>& columns) {
  flush();
  const std::vector<int> gone_columns = erase_marked(columns_, columns);
  if (!gone_columns.empty()) {
    lp_->deleteColumns(static_cast<int>(gone_columns.size()), gone_columns.data());
  }
  const std::vector<int> gone_rows = erase_marked(rows_, rows);
  if (gone_rows.empty()) {
    return;
  }
  lp_->deleteRows(static_cast<int>(gone_rows.size()), gone_rows.data());
  for (Column& column : columns_) {
    for (Entry& entry : column.entries) {
      entry.index -=
          std::lower_bound(gone_rows.begin(), gone_rows.end(), entry.index) - gone_rows.begin();
    }
  }
}

GrowingProgram::Outcome GrowingProgram::solve(Budget& budget) {
  flush();
  // Fitted to Clp, whose pivots price every entry.
  const double pivot_work = 2000 + 1.5 * lp_->getNumElements() + 15.0 * lp_->numberRows();
  budget.spend(1e5 + 20 * pivot_work);
  const SimplexMeter meter(budget, pivot_work, "searching");
  lp_->passInEventHandler(&meter);
  lp_->setMaximumIterations(200 * lp_->numberRows() + 5000);
  attempt([&] { lp_->primal(has_basis_ ? 0 : 1); });
  // The program is feasible, so any other verdict is numerical trouble, which rare values can
  // cause.
  for (const double tolerance : {kTolerance, 1e-8, 1e-7, 5e-7}) {
    if (!lp_->isProvenOptimal() && !budget.exhausted()) {
      lp_->setPrimalTolerance(tolerance);
      lp_->allSlackBasis(true);
      attempt([&] { lp_->dual(); });
    }
  }
  lp_->setPrimalTolerance(kTolerance);
  const ClpEventHandler unmetered;
  lp_->passInEventHandler(&unmetered);
  has_basis_ = true;

  std::vector<double> values(columns_.size());
  std::transform(lp_->primalColumnSolution(), lp_->primalColumnSolution() + values.size(),
                 values.begin(), cleaned);
  const bool is_optimal = lp_->isProvenOptimal();
  double change = 0;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    change += columns_[j].cost * (values[j] - columns_[j].value);
  }
  const bool is_usable = violation(values) <= kLargestViolation && (is_optimal || change < 0);
  if (!is_usable) {
    return Outcome::kFailed;
  }
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    columns_[j].value = values[j];
    columns_[j].is_basic = lp_->getColumnStatus(static_cast<int>(j)) == ClpSimplex::basic;
    columns_[j].reduced_cost =
        columns_[j].is_basic ? 0 : std::max(lp_->dualColumnSolution()[j], 0.0);
  }
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    rows_[i].dual = is_optimal ? lp_->dualRowSolution()[i] / kCostScale : rows_[i].dual;
    rows_[i].is_basic = lp_->getRowStatus(static_cast<int>(i)) == ClpSimplex::basic;
  }
  return is_optimal ? Outcome::kOptimal : Outcome::kImproved;
}

std::vector<double> GrowingProgram::residual(const std::vector<double>& values) const {
  std::vector<long double> missing;
  missing.reserve(rows_.size());
  for (const Row& row : rows_) {
    missing.push_back(row.value);
  }
  for (std::size_t j = 0; j < values.size(); ++j) {
    for (std::size_t k = 0; values[j] > 0 && k < columns_[j].entries.size(); ++k) {
      const auto [row, entry] = columns_[j].entries[k];
      missing[row] -= static_cast<long double>(values[j]) * entry;
    }
  }
  return {missing.begin(), missing.end()};
}

double GrowingProgram::violation(const std::vector<double>& values) const {
  const std::vector<double> missing = residual(values);
  double worst = 0;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    worst = std::max(worst, rows_[i].at_most ? -missing[i] : std::abs(missing[i]));
  }
  return worst;
}

// Iterative refinement: the correction solves the same program, shifted to the present solution
// and magnified, so that the tolerance applies to the correction alone.
void GrowingProgram::refine() {
  constexpr double kErrorMagnification = 1e5;
  constexpr double kGoodEnough = 2e-14;
  std::vector<double> values;
  values.reserve(columns_.size());
  for (const Column& column : columns_) {
    values.push_back(column.value);
  }
  const double before = violation(values);
  if (before <= kGoodEnough || !has_basis_) {
    return;
  }
  flush();
  ClpSimplex correction(*lp_);
  const std::vector<double> missing = residual(values);
  for (int i = 0; i < correction.numberRows(); ++i) {
    const double amount = kErrorMagnification * missing[i];
    correction.setRowBounds(i, rows_[i].at_most ? -COIN_DBL_MAX : amount, amount);
    correction.setRowStatus(i, rows_[i].is_basic ? ClpSimplex::basic : ClpSimplex::atUpperBound);
  }
  for (int j = 0; j < correction.numberColumns(); ++j) {
    correction.setColumnLower(j, -kErrorMagnification * values[j]);
    // With the reduced costs as its costs, the correction has no reason to search further.
    correction.setObjectiveCoefficient(j,
                                       columns_[j].reduced_cost < 0 ? 1 : columns_[j].reduced_cost);
    correction.setColumnStatus(j,
                               columns_[j].is_basic ? ClpSimplex::basic : ClpSimplex::atLowerBound);
  }
  correction.setMaximumIterations(correction.numberRows() / 2 + 200);
  attempt([&] { correction.dual(); });
  for (std::size_t j = 0; j < values.size(); ++j) {
    values[j] = cleaned(values[j] + correction.primalColumnSolution()[j] / kErrorMagnification);
  }
  if (correction.isProvenOptimal() && violation(values) < before) {
    for (std::size_t j = 0; j < values.size(); ++j) {
      columns_[j].value = values[j];
    }
  }
}

}  // namespace leakbound
