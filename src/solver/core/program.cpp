#include "solver/core/program.h"

#include <algorithm>
#include <utility>

namespace leakbound {
namespace {

// Clp takes no finer tolerance on the duals, but magnifying the costs has that effect.
constexpr double kCostScale = 100;
// A solution that misses a row by more than this is a failure of the simplex method.
constexpr double kLargestViolation = 1e-6;

// Values below this are the noise of a degenerate basis.
double cleaned(double value) { return value > 1e-15 ? value : 0; }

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

void GrowingProgram::add_row(double value, bool at_most) {
  new_rows_.push_back({at_most ? -HUGE_VAL : value, value});
  duals_.push_back(0);
}

void GrowingProgram::add_column(Sparse entries, double cost) {
  new_columns_.push_back(std::move(entries));
  columns_.push_back({cost});
}

void GrowingProgram::flush() {
  const std::size_t first = columns_.size() - new_columns_.size();
  program_.add_empty_rows(std::exchange(new_rows_, {}));
  program_.add_columns(std::exchange(new_columns_, {}));
  for (std::size_t j = first; j < columns_.size(); ++j) {
    program_.set_cost(j, kCostScale * columns_[j].cost);
    program_.set_value(j, columns_[j].value);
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
  program_.remove_columns(erase_marked(columns_, columns));
  program_.remove_rows(erase_marked(duals_, rows));
}

GrowingProgram::Outcome GrowingProgram::solve(Budget& budget) {
  using enum LinearProgram::Method;
  flush();
  const bool is_optimal =
      program_.solve(std::exchange(has_basis_, true) ? kPrimal : kFromValues, budget);
  std::vector<double> values(columns_.size());
  std::ranges::transform(program_.values(), values.begin(), cleaned);
  double change = 0;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    change += columns_[j].cost * (values[j] - columns_[j].value);
  }
  const bool is_usable =
      program_.violation(values) <= kLargestViolation && (is_optimal || change < 0);
  if (!is_usable) {
    return Outcome::kFailed;
  }
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    columns_[j].value = values[j];
    columns_[j].is_basic = program_.is_basic(j);
    columns_[j].reduced_cost =
        columns_[j].is_basic ? 0 : std::max(program_.reduced_costs()[j], 0.0);
  }
  for (std::size_t i = 0; is_optimal && i < duals_.size(); ++i) {
    duals_[i] = program_.duals()[i] / kCostScale;
  }
  return is_optimal ? Outcome::kOptimal : Outcome::kImproved;
}

void GrowingProgram::refine() {
  constexpr double kGoodEnough = 2e-14;
  if (!has_basis_) {
    return;
  }
  flush();
  std::vector<double> values(columns_.size());
  std::ranges::transform(columns_, values.begin(), &Column::value);
  const double before = program_.violation(values);
  if (before <= kGoodEnough) {
    return;
  }
  // A search that was stopped still needs a precise answer, but not a long one.
  Control unstoppable;
  Budget budget = Budget::silent(unstoppable, 1e8 + 2 * program_.basis_work());
  values = program_.refined(std::move(values), budget);
  std::ranges::transform(values, values.begin(), cleaned);
  if (program_.violation(values) < before) {
    for (std::size_t j = 0; j < values.size(); ++j) {
      columns_[j].value = values[j];
    }
  }
}

}  // namespace leakbound
