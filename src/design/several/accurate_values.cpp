#include "design/several/accurate_values.h"

#include <algorithm>

#include "design/accuracy/accuracy.h"
#include "design/accuracy/loss.h"
#include "design/core/search_space.h"
#include "solver/assignment/pricing.h"
#include "solver/several/value_search.h"

namespace leakbound {
namespace {

constexpr double kSeveralValuesWork = 1.2e10;

/// The search prices a forbidden move, and its rounding can leave a trace of one.
Mixture without_forbidden_traces(Mixture mixture, const Source& source, const MoveCosts& costs) {
  for (std::uint32_t value = 0; value < mixture.size(); ++value) {
    std::erase_if(mixture[value], [&](const Entry& move) {
      return move.value < 1e-11 * source.mass[move.index] &&
             costs.of({move.index, value}) == kForbidden;
    });
  }
  return mixture;
}

/// The values that suit the outputs of `mixture` best, each a different one.
std::vector<std::uint32_t> recentred(const Mixture& mixture, const MoveCosts& costs) {
  std::vector<std::uint32_t> values;
  for (const Sparse& output : mixture) {
    std::optional<std::pair<double, std::uint32_t>> best;
    for (std::uint32_t value = 0; !output.empty() && value < costs.outputs(); ++value) {
      const std::pair own(cost_as(costs, output, value), value);
      best = std::ranges::count(values, value) > 0 ? best : std::min(best.value_or(own), own);
    }
    if (best) {
      values.push_back(best->second);
    }
  }
  std::ranges::sort(values);
  return values;
}

}  // namespace

double search_values_under_several(const Plan& plan, const MoveCosts& costs,
                                   Candidates& candidates) {
  constexpr int kMostRecentrings = 10;
  const Source& source = plan.numbered.source;
  const Mixture cheapest = cheapest_mixture(plan.numbered, costs);
  const double floor = expected_cost(costs, cheapest) * (1 - 1e-10);
  if (candidates.offer(cheapest)) {
    return floor;
  }
  const SearchSpace space(plan, true);
  ValueSearch search(space.source(), space.regions());
  Budget budget(plan.control, kSeveralValuesWork * plan.control.effort());
  ValueSearch::Task task{costs, typical_cost(costs, source.inputs()), plan.numbered.useful_of,
                         plan.problem.keep_distribution};
  Mixture mixture = without_forbidden_traces(search.minimise(task, budget), source, costs);
  candidates.offer_repaired(mixture);
  const double least = std::max(floor, search.least_cost(task, budget));

  const std::size_t cap = plan.problem.criterion.max_outputs.value_or(costs.outputs());
  if (mixture.size() - static_cast<std::size_t>(std::ranges::count(mixture, Sparse{})) <= cap) {
    return least;
  }
  Budget capped(plan.control, budget.left() + kSeveralValuesWork * plan.control.effort() / 2);
  mixture = with_values_merged(std::move(mixture), costs, cap);
  for (int round = 0; round < kMostRecentrings && !capped.exhausted(); ++round) {
    if (std::exchange(task.outputs, recentred(mixture, costs)) == task.outputs) {
      break;
    }
    mixture = without_forbidden_traces(search.minimise(task, capped), source, costs);
    candidates.offer_repaired(mixture);
  }
  return least;
}

Finding find_accurate_under_several(const Plan& plan) {
  const std::unique_ptr<MoveCosts> costs = loss_costs(plan.problem, plan.numbered);
  Candidates candidates(plan, costs.get());
  const double least = search_values_under_several(plan, *costs, candidates);
  if (!candidates.best()) {
    throw ConflictingDemands(
        "no mechanism was found that uses only the allowed moves and meets every bound; allow more "
        "moves, raise epsilon, or give the search more time or effort");
  }
  return {.mechanism = *candidates.best(),
          .most_bits = most_information_bits(plan.counts, plan.problem),
          .loss = candidates.cost(),
          .least_loss = least,
          .closed_gap = kOptimalGap * std::max({typical_cost(*costs, plan.numbered.source.inputs()),
                                                candidates.cost(), 1.0}),
          .bound_source = "dual multipliers priced over every move"};
}

}  // namespace leakbound
