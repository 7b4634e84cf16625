#include "solver/polytope/boxed_simplex.h"

#include <algorithm>
#include <array>

namespace leakbound {
namespace {

constexpr double kFeasibility = 1e-12;

}  // namespace

BoxedSimplex::BoxedSimplex(const Polytope& polytope)
    : polytope_(polytope),
      tableau_(polytope),
      point_(polytope.stride),
      reduced_(polytope.stride),
      factors_(polytope.rows),
      listed_(polytope.stride + 1),
      ratios_(polytope.stride) {}

// Puts each non-basic variable at its cheaper bound, and returns the dual objective.
double BoxedSimplex::start(const double* cost) {
  for (std::size_t i = 0; i < polytope_.rows; ++i) {
    factors_[i] = cost[tableau_.basic(i)];
    point_[tableau_.basic(i)] = 0;
  }
  subtract_rows(cost, tableau_.row(0), factors_, polytope_.stride, reduced_.data());
  double objective = 0;
  for (std::size_t j = 0; j < polytope_.variables; ++j) {
    const double value = reduced_[j] >= 0 ? lower_[j] : upper_[j];
    if (!tableau_.is_basic(j)) {
      point_[j] = 0;
      if (value != 0) {
        tableau_.move(point_, j, value);
        objective += value * reduced_[j];
      }
    }
  }
  return objective;
}

std::size_t BoxedSimplex::most_violated_row() const {
  std::size_t worst_row = polytope_.rows;
  double worst = kFeasibility;
  for (std::size_t i = 0; i < polytope_.rows; ++i) {
    const std::size_t j = tableau_.basic(i);
    const double violation = std::max(lower_[j] - point_[j], point_[j] - upper_[j]);
    if (violation > worst) {
      worst = violation;
      worst_row = i;
    }
  }
  return worst_row;
}

// One long dual step: flips variables to their other bound, cheapest first, until one can take
// the place of the violated basic variable. Returns the gain, and ends early once that is `wanted`.
double BoxedSimplex::repair(std::size_t row, double wanted) {
  const std::size_t leaving = tableau_.basic(row);
  const double sign = point_[leaving] > upper_[leaving] ? 1 : -1;
  const double bound = sign > 0 ? upper_[leaving] : lower_[leaving];
  const double* entries = tableau_.row(row);
  double violation = sign * (point_[leaving] - bound);
  double step = 0;
  double gain = 0;
  const auto shift_prices = [&] {
    subtract_rows(reduced_.data(), entries, std::array{sign * step}, polytope_.stride,
                  reduced_.data());
  };
  // Only breakpoints that come before the wanted gain matter. Flips slow the gain, and so put more
  // of them in reach.
  double reach = 0;
  std::size_t count = 0;
  while (true) {
    const double last_step = step + (wanted - gain) / violation;
    if (count == 0 && reach < last_step) {
      reach = 2 * last_step;
      count = list_breakpoints(entries, sign, point_.data(), lower_, upper_, reduced_.data(), reach,
                               polytope_.stride, listed_.data(), ratios_.data());
    }
    const std::size_t next =
        std::min_element(ratios_.data(), ratios_.data() + count) - ratios_.data();
    if (count == 0 || ratios_[next] > last_step) {
      step = last_step;
      shift_prices();
      return wanted;
    }
    const std::size_t j = listed_[next];
    gain += (ratios_[next] - step) * violation;
    step = ratios_[next];
    violation -= std::abs(entries[j]) * (upper_[j] - lower_[j]);
    if (violation <= kFeasibility) {
      shift_prices();
      tableau_.move(point_, j, (point_[leaving] - bound) / entries[j]);
      point_[leaving] = bound;
      tableau_.pivot(row, j);
      ++pivots_since_reset_;
      return gain;
    }
    const double flipped = sign * entries[j] > 0 ? upper_[j] : lower_[j];
    tableau_.move(point_, j, flipped - point_[j]);
    point_[j] = flipped;
    --count;
    listed_[next] = listed_[count];
    ratios_[next] = ratios_[count];
    passes_ += 0.1;
  }
}

// For any multipliers y, cost . v = (cost - y matrix) . v on the polytope, and each term of that is
// least at a bound.
double BoxedSimplex::safe_bound(const double* cost) {
  double magnitude = 0;
  for (std::size_t i = 0; i < polytope_.rows; ++i) {
    const std::size_t j = polytope_.first_row_variable() + i;
    factors_[i] = cost[j] - reduced_[j];
    magnitude += std::abs(factors_[i]);
  }
  subtract_rows(cost, polytope_.row(0), factors_, polytope_.stride, reduced_.data());
  double bound = 0;
  for (std::size_t j = 0; j < polytope_.variables; ++j) {
    const double term = std::min(reduced_[j] * lower_[j], reduced_[j] * upper_[j]);
    bound += term;
    magnitude += std::abs(term);
  }
  // Rows are scaled to about 1, so this covers the rounding here and in the matrix itself.
  bound -= 1e-15 * static_cast<double>(polytope_.rows + 8) * magnitude;
  return std::isnan(bound) ? -HUGE_VAL : bound;
}

double BoxedSimplex::minimise(const std::vector<double>& cost, const std::vector<double>& lower,
                              const std::vector<double>& upper, double enough) {
  lower_ = lower.data();
  upper_ = upper.data();
  if (pivots_since_reset_ > 200 + 20 * polytope_.rows) {
    tableau_.reset();
    pivots_since_reset_ = 0;
  }
  // Going a little past `enough` leaves room for what safe_bound() takes off.
  const double goal = enough + 1e-6;
  double objective = start(cost.data());
  solved_ = false;
  for (std::size_t left = 30 + 10 * polytope_.rows; left > 0 && objective < goal; --left) {
    const std::size_t row = most_violated_row();
    if (row == polytope_.rows) {
      solved_ = true;
      break;
    }
    const double wanted = goal - objective + 1e-6;
    objective += repair(row, wanted);
    ++passes_;
  }
  passes_ += 2;
  const double bound = safe_bound(cost.data());
  if (!(bound > std::min(objective, goal) - 1e-7) || (!solved_ && objective < goal)) {
    // The tableau has drifted, or the method has cycled: start afresh next time.
    pivots_since_reset_ = SIZE_MAX / 2;
  }
  return bound;
}

Sparse BoxedSimplex::posterior() {
  refine();
  return polytope_.posterior_of(point_);
}

double BoxedSimplex::take_work() {
  const auto size = static_cast<double>(polytope_.stride);
  return std::exchange(passes_, 0) * (60 + size * (4 + 0.25 * static_cast<double>(polytope_.rows)));
}

}  // namespace leakbound
