#include "solver/several/value_search.h"

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "solver/polytope/boxed_simplex.h"
#include "solver/pricers/linear_pricer.h"
#include "solver/search/starts.h"

namespace leakbound {

ValueSearch::ValueSearch(const Source& source, Regions regions)
    : source_(source), regions_(std::move(regions)) {
  divide(to_sparse(source.mass));
}

void ValueSearch::divide(const Sparse& part) {
  // Beyond this the master's work grows faster than what a larger block gains.
  constexpr std::size_t kMostBlockInputs = 250;
  if (const auto halves = part.size() > kMostBlockInputs ? halve(source_, part) : std::nullopt) {
    divide((*halves)[0]);
    divide((*halves)[1]);
  } else {
    blocks_.push_back({part, restricted(source_, part)});
    blocks_.back().source.targets.clear();
  }
}

MasterProblem ValueSearch::problem_of(const Block& block, const Task& task, const Region& region) {
  MasterProblem problem{block.source, region};
  for (const std::uint32_t output : block.outputs) {
    std::vector<double>& row = problem.costs.emplace_back();
    double mass = 0;
    for (const Entry& input : block.part) {
      mass += task.keeps_masses && task.own_outputs[input.index] == output
                  ? block.source.mass[row.size()]
                  : 0;
      row.push_back(task.costs.of({input.index, output}) / task.typical);
    }
    if (task.keeps_masses) {
      problem.value_masses.push_back(mass);
    }
  }
  price_forbidden_moves(problem.costs);
  return problem;
}

Mixture ValueSearch::minimise(const Task& task, Budget& budget) {
  Control& control = budget.control();
  std::vector<Budget> shares(
      blocks_.size(), Budget::silent(control, budget.left() / static_cast<double>(blocks_.size())));
  std::vector<Mixture> found(blocks_.size());
  parallel_for(blocks_.size(), control.threads(), [&](std::size_t b) {
    Block& block = blocks_[b];
    std::set<std::uint32_t> outputs(task.outputs.begin(), task.outputs.end());
    for (std::size_t k = 0; task.outputs.empty() && k < block.part.size(); ++k) {
      outputs.insert(task.own_outputs[block.part[k].index]);
    }
    block.outputs.assign(outputs.begin(), outputs.end());
    const MasterProblem problem = problem_of(block, task, regions_.aimed);
    std::vector<std::unique_ptr<Pricer>> pricers;
    pricers.push_back(
        std::make_unique<LinearPricer>(problem, cheapest_in_region(problem), Mixture()));
    ColumnGeneration search(problem, regions_.accepted, {}, std::move(pricers));
    search.offer(block.basis);
    search.run(blocks_.size() == 1 ? budget : shares[b], 0);
    block.basis = search.basis();
    block.prices = search.prices();
    found[b] = on_whole_source(block.part, search.mixture());
  });
  Mixture mixture(task.costs.outputs());
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    budget.spend(shares[b].spent());
    for (std::size_t k = 0; k < found[b].size(); ++k) {
      Sparse& output = mixture[blocks_[b].outputs[k]];
      output.insert(output.end(), found[b][k].begin(), found[b][k].end());
    }
  }
  std::ranges::transform(mixture, mixture.begin(), compacted);
  return mixture;
}

// At any prices, the cost is their dual value plus the mean reduced cost of the outputs.
double ValueSearch::least_cost(const Task& task, Budget& budget) const {
  if (blocks_.size() > 1) {
    return 0;
  }
  const Block& block = blocks_.front();
  const Prices& prices = block.prices;
  const MasterProblem problem = problem_of(block, task, regions_.stated);
  const std::vector<MasterProblem::Row> rows = problem.rows();
  double bound = dot(to_sparse(block.source.mass), prices.inputs);
  double magnitude = 0;
  for (std::size_t x = 0; x < prices.inputs.size(); ++x) {
    magnitude += std::abs(prices.inputs[x]) * block.source.mass[x];
  }
  for (std::size_t row = 0; row < rows.size() - problem.value_masses.size(); ++row) {
    bound -= prices.limits[row] * rows[row].most;
    magnitude += prices.limits[row] * rows[row].most;
  }
  const Polytope polytope(block.source, regions_.stated);
  BoxedSimplex simplex(polytope);
  double least = HUGE_VAL;
  for (std::uint32_t value = 0; value < problem.costs.size(); ++value) {
    std::vector<double> costs = problem.costs[value];
    std::ranges::transform(costs, prices.inputs, costs.begin(), std::minus());
    const std::vector<double> cost = polytope.costs_of(costs, prices, problem.first_limit(value));
    double floor = -HUGE_VAL;
    for (int attempt = 0; attempt < 2 && (attempt == 0 || !simplex.solved()); ++attempt) {
      floor = std::max(floor, simplex.minimise(cost, polytope.lower, polytope.upper, 1e9));
    }
    budget.spend(simplex.take_work());
    least = std::min(least, floor);
    bound += task.keeps_masses ? problem.value_masses[value] * floor : 0;
  }
  bound += (task.keeps_masses ? 0 : least) - 1e-12 * magnitude;
  return bound > 0 ? bound * task.typical : 0;
}

}  // namespace leakbound
