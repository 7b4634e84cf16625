#include "assignment/cases.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "design/designer.h"
#include "model/columns.h"

namespace leakbound {
namespace {

// Calls visit(value, released value, probability) for each entry of the kernel.
template <class Visit>
void for_each_move(const Mechanism& mechanism, Visit visit) {
  const MechanismSpec& spec = mechanism.spec();
  const Counts inputs = mechanism.counts().select(spec.reads);
  const std::map<Cells, Weight> weights(inputs.begin(), inputs.end());
  for (const KernelRow& row : spec.kernel) {
    const Cells value = pick(row.input, find_columns(spec.reads, spec.useful));
    const double mass = weights.at(row.input).to_double() / inputs.total().to_double();
    for (std::size_t i = 0; i < row.outputs.size(); ++i) {
      visit(value, spec.outputs[row.outputs[i]],
            mass * std::ldexp(static_cast<double>(row.weights[i]), -52));
    }
  }
}

}  // namespace

std::string value_name(std::size_t y) { return std::to_string(100'000 + y); }

Counts counts_from(const Grid& grid) {
  Counts counts({"s", "y"});
  for (std::size_t s = 0; s < grid.size(); ++s) {
    for (std::size_t y = 0; y < grid[s].size(); ++y) {
      counts.add({value_name(s), value_name(y)}, Weight(grid[s][y]));
    }
  }
  return counts;
}

Problem accuracy_problem(const std::string& criterion, double epsilon) {
  Problem problem;
  problem.secret = {"s"};
  problem.useful = {"y"};
  problem.utility = Utility::kAccuracy;
  problem.criterion = {.name = criterion, .epsilon = epsilon};
  if (criterion == "alpha-lift") {
    problem.criterion.alpha = 3;
  }
  return problem;
}

Grid random_grid(std::mt19937_64& random, std::size_t secrets, std::size_t values, int digits) {
  const auto count = [&] {
    const auto exponent = static_cast<double>(1 + random() % digits);
    return 1 + random() % static_cast<std::uint64_t>(std::pow(10, exponent));
  };
  Grid grid(secrets, std::vector<std::uint64_t>(values));
  for (std::size_t y = 0; y < values; ++y) {
    const bool repeats = y > 0 && random() % 5 == 0;
    const std::size_t present = random() % secrets;
    for (std::size_t s = 0; s < secrets; ++s) {
      if (repeats) {
        grid[s][y] = grid[s][y - 1] + (s == present ? random() % 2 : 0);
      } else if (s == present || random() % 4 != 0) {
        grid[s][y] = count();
      }
    }
  }
  for (auto& row : grid) {
    if (*std::max_element(row.begin(), row.end()) == 0) {
      row[random() % values] = count();
    }
  }
  return grid;
}

Loss random_costs(std::mt19937_64& random, std::size_t values, unsigned percent) {
  Loss loss{.kind = LossKind::kCosts};
  for (std::size_t from = 0; from < values; ++from) {
    for (std::size_t to = 0; to < values; ++to) {
      if (random() % 100 < (from == to ? 15 : percent)) {
        loss.costs[{{value_name(from)}, {value_name(to)}}] = static_cast<double>(random() % 9) / 4;
      }
    }
  }
  return loss;
}

AccurateMechanism solve_accuracy(const Counts& counts, const Problem& problem,
                                 const DesignOptions& options) {
  Control control(options);
  const Design found = design_prepared(prepare(counts, problem), problem, control);
  return {found.mechanism, found.loss.value(), found.loss_lower_bound.value(),
          found.status == Status::kOptimal};
}

double move_cost(const Problem& problem, const Cells& from, const Cells& to) {
  if (problem.loss.kind == LossKind::kCosts) {
    const auto listed = problem.loss.costs.find({from, to});
    if (listed != problem.loss.costs.end()) {
      return listed->second;
    }
    return from == to ? 0 : HUGE_VAL;
  }
  double cost = 0;
  for (std::size_t column = 0; column < from.size(); ++column) {
    if (problem.loss.kind == LossKind::kDistance) {
      cost += std::abs(std::stod(from[column]) - std::stod(to[column]));
    } else if (from[column] != to[column]) {
      cost += 1 / static_cast<double>(from.size());
    }
  }
  return cost;
}

double loss_of(const Mechanism& mechanism, const Problem& problem) {
  double loss = 0;
  for_each_move(mechanism, [&](const Cells& from, const Cells& to, double chance) {
    loss += chance * move_cost(problem, from, to);
  });
  return loss;
}

double distribution_error(const Mechanism& mechanism) {
  std::map<Cells, double> change;
  for_each_move(mechanism, [&](const Cells& from, const Cells& to, double chance) {
    change[from] -= chance;
    change[to] += chance;
  });
  double largest = 0;
  for (const auto& [value, difference] : change) {
    largest = std::max(largest, std::abs(difference));
  }
  return largest;
}

}  // namespace leakbound
