#include "priority/grid.h"

#include <cmath>
#include <map>
#include <stdexcept>
#include <vector>

#include "model/columns.h"
#include "solver/core/linear_program.h"

namespace leakbound {
namespace {

class Grid {
 public:
  Grid(const Counts& counts, const Problem& problem) {
    const Columns reads =
        problem.access == Access::kObserved ? Columns{"y", "a", "b"} : Columns{"y"};
    const Columns target = problem.target.empty() ? problem.useful : problem.target;
    for (const Columns& variable : {target, problem.secret, Columns{"a"}, Columns{"b"}}) {
      joints_.push_back(dense_joint(counts, variable, reads));
    }
    prior_.resize(joints_[0][0].size());
    for (const auto& row : joints_[0]) {
      for (std::size_t x = 0; x < row.size(); ++x) {
        prior_[x] += row[x];
      }
    }
  }

  double best(double epsilon, int steps) {
    std::vector<LinearProgram::Row> rows;
    rows.reserve(prior_.size() + 2);
    for (const double mass : prior_) {
      rows.push_back({mass, mass});
    }
    rows.push_back({-HUGE_VAL, epsilon});
    rows.push_back({-HUGE_VAL, 0});
    add(prior_);
    std::vector<double> posterior(prior_.size());
    fill(posterior, 0, steps, steps);

    LinearProgram program(rows);
    program.add_columns(columns_);
    for (std::size_t j = 0; j < gains_.size(); ++j) {
      program.set_cost(j, -gains_[j]);
    }
    Control control;
    Budget budget(control, 1e12);
    if (!program.solve(LinearProgram::Method::kPrimal, budget)) {
      throw std::runtime_error("the grid's program has no solution");
    }
    double bits = 0;
    for (std::size_t j = 0; j < gains_.size(); ++j) {
      bits += program.values()[j] * gains_[j];
    }
    return bits;
  }

 private:
  static Matrix dense_joint(const Counts& counts, const Columns& of, const Columns& with) {
    const auto numbers = [&](const Columns& columns) {
      std::map<Cells, std::size_t> numbered;
      for (const auto& [cells, weight] : counts.select(columns)) {
        numbered.emplace(cells, numbered.size());
      }
      return numbered;
    };
    const auto rows = numbers(of);
    const auto columns = numbers(with);
    Matrix joint(rows.size(), std::vector<double>(columns.size()));
    for (const auto& [cells, weight] : counts) {
      joint[rows.at(pick(cells, find_columns(counts.columns(), of)))]
           [columns.at(pick(cells, find_columns(counts.columns(), with)))] +=
          weight.to_double() / counts.total().to_double();
    }
    return joint;
  }

  [[nodiscard]] double divergence(const Matrix& joint, const std::vector<double>& posterior) const {
    double bits = 0;
    for (const auto& row : joint) {
      double before = 0;
      double after = 0;
      for (std::size_t x = 0; x < row.size(); ++x) {
        before += row[x];
        after += row[x] / prior_[x] * posterior[x];
      }
      bits += after > 0 ? after * std::log2(after / before) : 0;
    }
    return bits;
  }

  void add(const std::vector<double>& posterior) {
    LinearProgram::Column& column = columns_.emplace_back(to_sparse(posterior));
    const auto row = static_cast<std::uint32_t>(prior_.size());
    column.push_back({row, divergence(joints_[1], posterior)});
    column.push_back(
        {row + 1, divergence(joints_[2], posterior) - divergence(joints_[3], posterior)});
    gains_.push_back(divergence(joints_[0], posterior));
  }

  void fill(std::vector<double>& posterior, std::size_t x, int left, int steps) {
    const bool is_last = x + 1 == posterior.size();
    for (int k = is_last ? left : 0; k <= left; ++k) {
      posterior[x] = static_cast<double>(k) / steps;
      if (is_last) {
        add(posterior);
      } else {
        fill(posterior, x + 1, left - k, steps);
      }
    }
  }

  std::vector<Matrix> joints_;  // The joints of T, S, S1 and S2 with the input.
  std::vector<double> prior_;
  std::vector<LinearProgram::Column> columns_;
  std::vector<double> gains_;
};

}  // namespace

double best_on_grid(const Counts& counts, const Problem& problem, int steps) {
  return Grid(counts, problem).best(problem.criterion.epsilon, steps);
}

}  // namespace leakbound
