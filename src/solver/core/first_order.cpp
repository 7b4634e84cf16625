#include "solver/core/first_order.h"

#include <algorithm>
#include <cmath>

namespace leakbound {
namespace {

// Equilibration leaves the matrix with a norm of at most 1.
constexpr double kStep = 0.99;
constexpr int kRuizPasses = 6;
constexpr std::size_t kStepsPerCheck = 40;

struct Scales {
  std::vector<double> rows;
  std::vector<double> columns;
};

// Divides each row and column by the root of its size, as `combine` adds that up.
template <class Combine>
void equilibrate(ColumnMatrix& matrix, Scales& scales, Combine combine) {
  std::vector<double> rows(scales.rows.size());
  std::vector<double> columns(matrix.columns());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (std::size_t e = matrix.starts[j]; e < matrix.starts[j + 1]; ++e) {
      columns[j] = combine(columns[j], std::abs(matrix.values[e]));
      rows[matrix.rows[e]] = combine(rows[matrix.rows[e]], std::abs(matrix.values[e]));
    }
  }
  const auto into_factors = [](std::vector<double>& sizes, std::vector<double>& total) {
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      sizes[i] = sizes[i] > 0 ? 1 / std::sqrt(sizes[i]) : 1;
      total[i] *= sizes[i];
    }
  };
  into_factors(rows, scales.rows);
  into_factors(columns, scales.columns);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (std::size_t e = matrix.starts[j]; e < matrix.starts[j + 1]; ++e) {
      matrix.values[e] *= columns[j] * rows[matrix.rows[e]];
    }
  }
}

Scales scale(PlainProgram& program) {
  Scales scales{std::vector<double>(program.lowest.size(), 1),
                std::vector<double>(program.costs.size(), 1)};
  for (int pass = 0; pass < kRuizPasses; ++pass) {
    equilibrate(program.matrix, scales, [](double a, double b) { return std::max(a, b); });
  }
  equilibrate(program.matrix, scales, [](double a, double b) { return a + b; });
  for (std::size_t i = 0; i < scales.rows.size(); ++i) {
    program.lowest[i] *= scales.rows[i];
    program.highest[i] *= scales.rows[i];
  }
  for (std::size_t j = 0; j < scales.columns.size(); ++j) {
    program.costs[j] *= scales.columns[j];
  }
  return scales;
}

double distance(const std::vector<double>& a, const std::vector<double>& b) {
  double squares = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    squares += (a[i] - b[i]) * (a[i] - b[i]);
  }
  return std::sqrt(squares);
}

struct Point {
  std::vector<double> values;
  std::vector<double> duals;
};

class Iteration {
 public:
  Iteration(const PlainProgram& program, const Point& start, double weight)
      : program_(program),
        anchor_(start),
        current_(start),
        stepped_(start),
        activities_(start.duals.size()),
        weight_(weight) {}

  // One gradient step, reflected, and drawn back to the anchor by a share that falls as 1 / k.
  void step() {
    const ColumnMatrix& matrix = program_.matrix;
    const double pull = 1 / static_cast<double>(++since_restart_ + 1);
    const double primal_step = kStep / weight_;
    const double dual_step = kStep * weight_;
    for (std::size_t j = 0; j < matrix.columns(); ++j) {
      double reduced = program_.costs[j];
      for (std::size_t e = matrix.starts[j]; e < matrix.starts[j + 1]; ++e) {
        reduced -= matrix.values[e] * current_.duals[matrix.rows[e]];
      }
      stepped_.values[j] = std::max(current_.values[j] - primal_step * reduced, 0.0);
      const double reflected = 2 * stepped_.values[j] - current_.values[j];
      for (std::size_t e = matrix.starts[j]; reflected != 0 && e < matrix.starts[j + 1]; ++e) {
        activities_[matrix.rows[e]] += matrix.values[e] * reflected;
      }
      current_.values[j] = reflected + pull * (anchor_.values[j] - reflected);
    }
    for (std::size_t i = 0; i < activities_.size(); ++i) {
      const double level = std::exchange(activities_[i], 0) - current_.duals[i] / dual_step;
      stepped_.duals[i] =
          dual_step * (std::clamp(level, program_.lowest[i], program_.highest[i]) - level);
      const double reflected = 2 * stepped_.duals[i] - current_.duals[i];
      current_.duals[i] = reflected + pull * (anchor_.duals[i] - reflected);
    }
  }

  // Takes a step, and restarts if steps have become much shorter or the run has grown long.
  void step_and_check(std::size_t steps_in_all) {
    const Point before = current_;
    step();
    const double length = std::hypot(distance(before.values, stepped_.values) * std::sqrt(weight_),
                                     distance(before.duals, stepped_.duals) / std::sqrt(weight_));
    if (since_restart_ == 1) {
      first_length_ = length;
    } else if (length < 0.2 * first_length_ || 3 * since_restart_ > steps_in_all) {
      restart();
    }
  }

  [[nodiscard]] bool is_due() const { return since_restart_ % kStepsPerCheck == 0; }
  [[nodiscard]] const Point& result() const { return stepped_; }
  [[nodiscard]] double weight() const { return weight_; }

 private:
  // The weight moves a quarter of the way, in its logarithm, to the ratio of how far the two sides
  // travelled.
  void restart() {
    const double primal = distance(anchor_.values, stepped_.values);
    const double dual = distance(anchor_.duals, stepped_.duals);
    if (primal > 1e-10 && dual > 1e-10) {
      weight_ = std::clamp(weight_ * std::sqrt(std::sqrt(dual / primal / weight_)), 1e-4, 1e6);
    }
    anchor_ = stepped_;
    current_ = stepped_;
    since_restart_ = 0;
  }

  const PlainProgram& program_;
  Point anchor_;
  Point current_;
  Point stepped_;
  std::vector<double> activities_;
  double weight_;
  std::size_t since_restart_ = 0;
  double first_length_ = 0;
};

}  // namespace

void approach_optimum(PlainProgram program, std::size_t steps, std::span<double> values,
                      std::span<double> duals, double& weight, Budget& budget) {
  const Scales scales = scale(program);
  Point start;
  for (std::size_t j = 0; j < values.size(); ++j) {
    start.values.push_back(values[j] / scales.columns[j]);
  }
  for (std::size_t i = 0; i < duals.size(); ++i) {
    start.duals.push_back(duals[i] / scales.rows[i]);
  }
  const double work = 1.5 * static_cast<double>(program.matrix.values.size()) +
                      4 * static_cast<double>(values.size() + duals.size());
  budget.spend(30 * work);
  Iteration iteration(program, start, weight);
  for (std::size_t step = 0; step < steps && !budget.exhausted(); ++step) {
    if (iteration.is_due()) {
      iteration.step_and_check(step);
    } else {
      iteration.step();
    }
    budget.spend(work);
  }
  weight = iteration.weight();
  for (std::size_t j = 0; j < values.size(); ++j) {
    values[j] = iteration.result().values[j] * scales.columns[j];
  }
  for (std::size_t i = 0; i < duals.size(); ++i) {
    duals[i] = iteration.result().duals[i] * scales.rows[i];
  }
}

}  // namespace leakbound
