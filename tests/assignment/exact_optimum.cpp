#include "assignment/exact_optimum.h"

#include <gmpxx.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace leakbound {
namespace {

// Coefficients of the variables, and then the right-hand side, which is not negative.
using Row = std::vector<mpq_class>;

Row combined(Row a, const mpq_class& factor, const Row& b) {
  for (std::size_t j = 0; factor != 0 && j < a.size(); ++j) {
    if (b[j] != 0) {
      a[j] += factor * b[j];
    }
  }
  return a;
}

Row times(const mpq_class& factor, const Row& row) {
  return combined(Row(row.size()), factor, row);
}

// The textbook two-phase simplex method, with Bland's rule.
class Tableau {
 public:
  Tableau(const std::vector<Row>& at_most, const std::vector<Row>& equal, const Row& costs)
      : usable_(costs.size() - 1 + at_most.size()), rows_(at_most) {
    rows_.insert(rows_.end(), equal.begin(), equal.end());
    const std::size_t count = rows_.size();
    rows_.push_back(costs);
    rows_.emplace_back(costs.size());
    for (Row& row : rows_) {
      row.insert(row.end() - 1, count, 0);
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (i >= at_most.size()) {
        rows_.back() = combined(rows_.back(), -1, rows_[i]);
      }
      basis_.push_back(costs.size() - 1 + i);
      rows_[i][basis_[i]] = 1;
    }
  }

  std::optional<double> minimum() {
    improve();
    if (rows_.back().back() != 0) {
      return std::nullopt;
    }
    rows_.pop_back();
    for (std::size_t i = 0; i < basis_.size(); ++i) {
      for (std::size_t j = 0; j < usable_ && basis_[i] >= usable_; ++j) {
        if (rows_[i][j] != 0) {
          pivot(i, j);
        }
      }
    }
    improve();
    return -rows_.back().back().get_d();
  }

 private:
  void pivot(std::size_t row, std::size_t column) {
    rows_[row] = times(1 / rows_[row][column], rows_[row]);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const mpq_class factor = i == row ? mpq_class(0) : mpq_class(-rows_[i][column]);
      rows_[i] = combined(std::move(rows_[i]), factor, rows_[row]);
    }
    basis_[row] = column;
  }

  // Minimises the last row.
  void improve() {
    for (std::size_t column = 0; column < usable_;) {
      if (rows_.back()[column] >= 0) {
        ++column;
        continue;
      }
      std::vector<std::tuple<mpq_class, std::size_t, std::size_t>> ratios;
      for (std::size_t i = 0; i < basis_.size(); ++i) {
        if (rows_[i][column] > 0) {
          ratios.emplace_back(rows_[i].back() / rows_[i][column], basis_[i], i);
        }
      }
      pivot(std::get<2>(*std::min_element(ratios.begin(), ratios.end())), column);
      column = 0;
    }
  }

  std::size_t usable_;
  std::vector<Row> rows_;
  std::vector<std::size_t> basis_;
};

mpq_class exact(std::uint64_t count) { return mpq_class(std::to_string(count)); }

// given[s] is P(v|s) and `chance` is P(v), for one output v.
void add_criterion(const Criterion& criterion, const std::vector<mpq_class>& prior,
                   const std::vector<Row>& given, const Row& chance, std::vector<Row>& at_most) {
  const mpq_class growth = 1 + mpq_class(std::expm1(criterion.epsilon));
  const std::string& name = criterion.name;
  for (const Row& row : given) {
    if (name == "lift" || name == "max-lift") {
      at_most.push_back(combined(row, -growth, chance));
    }
    if (name == "lift") {
      at_most.push_back(combined(chance, -growth, row));
    }
    for (std::size_t other = 0; name == "ldp" && other < given.size(); ++other) {
      at_most.push_back(combined(row, -growth, given[other]));
    }
  }
  // The l1 distance is twice the most by which any set of secret values gains.
  for (unsigned set = 1; name.ends_with("l1") && set + 1 < 1U << given.size(); ++set) {
    Row row(chance.size());
    for (std::size_t s = 0; s < given.size(); ++s) {
      row = combined(row, 2 * prior[s] * ((set >> s) & 1U), combined(given[s], -1, chance));
    }
    if (name == "l1") {
      row = combined(row, -criterion.epsilon, chance);
    } else {
      row.back() = criterion.epsilon;
    }
    at_most.push_back(row);
  }
}

}  // namespace

std::optional<double> exact_least_loss(const Grid& grid, const Problem& problem) {
  const std::size_t values = grid.front().size();
  const std::size_t inputs = problem.access == Access::kObserved ? grid.size() * values : values;
  const Row zero(inputs * values + 1);
  mpq_class total = 0;
  std::vector<mpq_class> prior;
  for (const auto& row : grid) {
    total += prior.emplace_back(exact(std::accumulate(row.begin(), row.end(), std::uint64_t{0})));
  }
  for (mpq_class& share : prior) {
    share /= total;
  }

  // Variable x * values + v is k(v|x). A forbidden one is in no row.
  Row costs = zero;
  std::vector<Row> at_most;
  std::vector<Row> equal(inputs, zero);
  for (std::size_t v = 0; v < values; ++v) {
    std::vector<Row> given(grid.size(), zero);
    Row chance = zero;
    mpq_class own = 0;
    for (std::size_t cell = 0; cell < grid.size() * values; ++cell) {
      const std::size_t s = cell / values;
      const std::size_t y = cell % values;
      const std::size_t variable = cell % inputs * values + v;
      const mpq_class joint = exact(grid[s][y]) / total;
      const double cost = move_cost(problem, {value_name(y)}, {value_name(v)});
      own += y == v ? joint : 0;
      if (std::isfinite(cost)) {
        equal[cell % inputs][variable] = 1;
        equal[cell % inputs].back() = 1;
        costs[variable] += joint * cost;
        given[s][variable] += joint / prior[s];
        chance[variable] += joint;
      }
    }
    add_criterion(problem.criterion, prior, given, chance, at_most);
    if (problem.keep_distribution) {
      equal.push_back(chance);
      equal.back().back() = own;
    }
  }
  return Tableau(at_most, equal, costs).minimum();
}

}  // namespace leakbound
