#include "solver/master.h"

#include <ClpEventHandler.hpp>
#include <ClpSimplex.hpp>
#include <algorithm>
#include <cmath>

namespace leakbound {
namespace {

constexpr double kTolerance = 1e-9;
// A solution that misses a row by more than this is a failure of the simplex method.
constexpr double kLargestViolation = 1e-6;
// Shares below this are the noise of a degenerate basis.
constexpr double kNegligibleShare = 1e-15;

// Charges each pivot to the budget, and stops the simplex method when that runs out.
class Meter : public ClpEventHandler {
 public:
  Meter(Budget* budget, double work_per_pivot) : budget_(budget), work_per_pivot_(work_per_pivot) {}

  int event(Event which) override {
    constexpr int kCarryOn = -1;
    if (which != endOfIteration || budget_ == nullptr) {
      return kCarryOn;
    }
    budget_->spend(work_per_pivot_);
    return budget_->exhausted() ? 0 : kCarryOn;
  }
  [[nodiscard]] ClpEventHandler* clone() const override { return new Meter(*this); }

 private:
  Budget* budget_;
  double work_per_pivot_;
};

}  // namespace

// Row x is divided by P(x) and each column by its largest entry, so that the entries are those of
// the kernel and the tolerance means the same for a rare value as for a common one.
Master::Master(const Source& source, const Region& region, const Mixture& start)
    : source_(source),
      region_(region),
      has_leakage_row_(region.shape == Region::Shape::kAverage),
      rows_(static_cast<int>(source.inputs()) + (has_leakage_row_ ? 1 : 0)),
      lp_(std::make_unique<ClpSimplex>()),
      mixture_(start),
      prices_{std::vector<double>(source.inputs())} {
  lp_->setLogLevel(0);
  lp_->scaling(0);
  lp_->setPrimalTolerance(kTolerance);
  lp_->setDualTolerance(kTolerance);
  lp_->resize(rows_, 0);
  set_right_hand_side(std::vector<double>(rows_, 1));

  std::vector<double> start_shares;
  for (const auto& output : start) {
    const Sparse posterior = normalised(output);
    if (add(posterior)) {
      start_shares.push_back(0);
    }
    const std::uint64_t key = key_of(posterior);
    const auto column = std::find_if(columns_.rbegin(), columns_.rend(),
                                     [&](const Column& c) { return c.key == key; });
    start_shares[columns_.rend() - column - 1] += sum(output) / column->capacity;
  }
  // Releasing nothing is exactly feasible, whatever rounding did to the other columns.
  add(to_sparse(source.mass));
  flush();
  std::copy(start_shares.begin(), start_shares.end(), lp_->primalColumnSolution());
}

Master::~Master() = default;

void Master::set_right_hand_side(const std::vector<double>& values) {
  for (int row = 0; row < rows_; ++row) {
    const bool is_leakage = has_leakage_row_ && row == rows_ - 1;
    lp_->setRowBounds(row, is_leakage ? -COIN_DBL_MAX : values[row], values[row]);
  }
}

bool Master::add(const Sparse& posterior) {
  const std::uint64_t key = key_of(posterior);
  if (!keys_.insert(key).second) {
    return false;
  }
  double capacity = capacity_of(source_, posterior);
  double leakage = 0;
  if (has_leakage_row_) {
    leakage =
        region_.divergence_of(lifts_of(source_, posterior), source_.secret_prior) / region_.level;
    capacity = leakage * capacity > 1 ? 1 / leakage : capacity;
  }
  columns_.push_back({posterior, capacity, capacity * leakage, key});
  return true;
}

void Master::flush() {
  std::vector<CoinBigIndex> starts{0};
  std::vector<int> rows;
  std::vector<double> entries;
  std::vector<double> costs;
  const int known = lp_->numberColumns();
  for (std::size_t j = known; j < columns_.size(); ++j) {
    const Column& column = columns_[j];
    for (const auto& [x, share] : column.posterior) {
      rows.push_back(static_cast<int>(x));
      entries.push_back(column.capacity * share / source_.mass[x]);
    }
    if (column.leakage > 0) {
      rows.push_back(rows_ - 1);
      entries.push_back(column.leakage);
    }
    starts.push_back(static_cast<CoinBigIndex>(rows.size()));
    costs.push_back(rows_ * column.capacity * uncertainty(source_, column.posterior));
  }
  if (costs.empty()) {
    return;
  }
  lp_->addColumns(static_cast<int>(costs.size()), nullptr, nullptr, costs.data(), starts.data(),
                  rows.data(), entries.data());
  if (!lp_->statusExists()) {
    lp_->createStatus();
  }
  for (int j = known; j < lp_->numberColumns(); ++j) {
    lp_->setColumnStatus(j, ClpSimplex::atLowerBound);
    lp_->primalColumnSolution()[j] = 0;
  }
}

// Every pivot reads every column, so those furthest from entering are let go. Pricing finds them
// again if they come to matter.
void Master::drop_unpromising() {
  const auto kept = static_cast<std::size_t>(rows_) * 2 + 200;
  std::vector<int> idle;
  for (int j = 0; j < lp_->numberColumns(); ++j) {
    if (lp_->getColumnStatus(j) != ClpSimplex::basic && lp_->primalColumnSolution()[j] <= 0 &&
        columns_[j].posterior.size() < source_.inputs()) {
      idle.push_back(j);
    }
  }
  if (idle.size() < kept + kept / 2) {
    return;
  }
  const double* costs = lp_->dualColumnSolution();
  std::stable_sort(idle.begin(), idle.end(), [&](int a, int b) {
    return costs[a] / columns_[a].capacity > costs[b] / columns_[b].capacity;
  });
  idle.resize(idle.size() - kept);
  std::sort(idle.begin(), idle.end());
  lp_->deleteColumns(static_cast<int>(idle.size()), idle.data());
  for (const int j : idle) {
    keys_.erase(columns_[j].key);
    columns_[j].posterior.clear();
  }
  std::erase_if(columns_, [](const Column& column) { return column.posterior.empty(); });
}

bool Master::solve(Budget& budget) {
  if (solved_before_) {
    drop_unpromising();
  }
  flush();
  const double entries = lp_->getNumElements();
  const double per_column = (entries - rows_) / lp_->numberColumns();
  // Fitted to Clp: a pivot prices every entry, and solves with a factor that fills in as the
  // columns grow denser.
  const double fill = std::clamp((per_column - 2) / 8, 0.0, 1.0);
  const double per_pivot = 1500 + 1.5 * entries + 15.0 * rows_ + 0.6 * fill * rows_ * rows_;
  budget.spend(1e5 + 10 * per_pivot);
  const Meter meter(&budget, per_pivot);
  lp_->passInEventHandler(&meter);
  lp_->setMaximumIterations(200 * rows_ + 5000);
  lp_->primal(solved_before_ ? 0 : 1);
  if (!lp_->isProvenOptimal() && !budget.exhausted()) {
    lp_->allSlackBasis(true);
    lp_->dual();
  }
  const Meter unmetered(nullptr, 0);
  lp_->passInEventHandler(&unmetered);
  solved_before_ = true;

  const std::vector<double> found = shares();
  if (!lp_->isProvenOptimal() || violation(found) > kLargestViolation) {
    return false;
  }
  keep(found);
  read_prices();
  return true;
}

void Master::read_prices() {
  const double* duals = lp_->dualRowSolution();
  for (std::size_t x = 0; x < source_.inputs(); ++x) {
    prices_.inputs[x] = duals[x] / (rows_ * source_.mass[x]);
  }
  if (has_leakage_row_) {
    prices_.leakage = std::max(-duals[rows_ - 1] / (rows_ * region_.level), 0.0);
  }
}

std::vector<double> Master::shares() const {
  const double* solution = lp_->primalColumnSolution();
  std::vector<double> result(solution, solution + lp_->numberColumns());
  for (double& share : result) {
    share = share > kNegligibleShare ? share : 0;
  }
  return result;
}

std::vector<double> Master::residual(const std::vector<double>& shares) const {
  std::vector<long double> missing(rows_, 1);
  for (std::size_t j = 0; j < shares.size(); ++j) {
    const Column& column = columns_[j];
    if (shares[j] > 0) {
      const long double weight = static_cast<long double>(shares[j]) * column.capacity;
      for (const auto& [x, share] : column.posterior) {
        missing[x] -= weight * share / source_.mass[x];
      }
      missing.back() -= shares[j] * column.leakage;
    }
  }
  return {missing.begin(), missing.end()};
}

double Master::violation(const std::vector<double>& shares) const {
  std::vector<double> missing = residual(shares);
  if (has_leakage_row_) {
    missing.back() = std::min(missing.back(), 0.0);
  }
  double worst = 0;
  for (const double amount : missing) {
    worst = std::max(worst, std::abs(amount));
  }
  return worst;
}

void Master::keep(const std::vector<double>& shares) {
  mixture_.clear();
  for (std::size_t j = 0; j < shares.size(); ++j) {
    if (shares[j] > 0) {
      mixture_.push_back(scaled(columns_[j].posterior, shares[j] * columns_[j].capacity));
    }
  }
}

// Iterative refinement: the correction solves the same program, shifted to the present solution
// and magnified, so that the tolerance applies to the correction alone.
void Master::refine() {
  constexpr double kMagnification = 1e5;
  constexpr double kGoodEnough = 2e-14;
  if (!solved_before_ || !lp_->isProvenOptimal()) {
    return;
  }
  const std::vector<double> rough = shares();
  const double before = violation(rough);
  if (before <= kGoodEnough || before > kLargestViolation) {
    return;
  }
  ClpSimplex correction(*lp_);
  const std::vector<double> missing = residual(rough);
  for (int row = 0; row < rows_; ++row) {
    const double amount = kMagnification * missing[row];
    correction.setRowBounds(row, lp_->rowLower()[row] < 0 ? -COIN_DBL_MAX : amount, amount);
  }
  for (int j = 0; j < correction.numberColumns(); ++j) {
    correction.setColumnLower(j, -kMagnification * rough[j]);
  }
  correction.setMaximumIterations(rows_ + 100);
  correction.dual();
  std::vector<double> refined = rough;
  for (std::size_t j = 0; j < refined.size(); ++j) {
    refined[j] += correction.primalColumnSolution()[j] / kMagnification;
    refined[j] = refined[j] > kNegligibleShare ? refined[j] : 0;
  }
  if (correction.isProvenOptimal() && violation(refined) < before) {
    keep(refined);
  }
}

Mixture Master::basis() const {
  Mixture posteriors;
  for (int j = 0; j < lp_->numberColumns(); ++j) {
    if (lp_->getColumnStatus(j) == ClpSimplex::basic) {
      posteriors.push_back(columns_[j].posterior);
    }
  }
  return posteriors;
}

}  // namespace leakbound
