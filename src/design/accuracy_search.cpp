#include "design/accuracy_search.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "criteria/criteria.h"
#include "solver/assignment/program.h"
#include "solver/assignment/salvage.h"

namespace leakbound {
namespace {

// A wider margin is tried only when the solution at the last one could not be certified cheaply.
constexpr std::array kMargins{kDesignMargin, 1e-8, 1e-6, 1e-4};
// The work that goes on after a request to stop, so that there is something to return.
constexpr double kClosingWork = 3e9;

Placement find_start(const AccuracyTask& task, const Demands& demands, bool needed,
                     Budget& budget) {
  Placement placement = place_all(task.source, demands, task.costs, budget);
  if (needed && !placement.mixture && !placement.impossible && budget.exhausted()) {
    Control unstoppable;
    Budget closing(unstoppable, kClosingWork);
    placement = place_all(task.source, demands, task.costs, closing);
  }
  return placement;
}

}  // namespace

AccuracySearch search_accuracy(const AccuracyTask& task, const Criterion& criterion,
                               Certifier& certifier, Budget& budget) {
  Demands demands{regions_of(criterion), task.output_mass};
  const auto independent = independent_start(task.source, demands, task.costs);
  budget.spend(pricing_work(task.source, task.costs.outputs()));
  const auto expanded = independent ? std::optional(task.expand(*independent)) : std::nullopt;
  const auto offer = [&](const Mixture& mixture) {
    certifier.offer_repaired(task.expand(mixture), expanded);
  };

  AccuracySearch search;
  for (const double margin : kMargins) {
    demands.regions = regions_of(criterion, margin);
    std::optional<Mixture> start = independent;
    if (!start) {
      Placement placement = find_start(task, demands, !certifier.best(), budget);
      if (!placement.mixture) {
        return {placement.impossible ? kForbidden : search.lower_bound, placement.left_over};
      }
      start = std::move(placement.mixture);
    }
    double reached = 0;
    if (!budget.exhausted()) {
      AssignmentProgram program(task.source, demands, *start);
      const auto result = program.minimise(
          task.costs, {.typical_cost = certifier.typical_cost(), .gap = kOptimalGap / 5}, budget);
      search.lower_bound = std::max(search.lower_bound, result.lower_bound);
      reached = result.settled ? expected_cost(task.costs, *result.settled) : 0;
      Control unstoppable;
      Budget closing(unstoppable, kClosingWork);
      if (result.settled) {
        offer(program.refined_mixture(closing));
      }
      const auto above = [&](double loss) {
        return certifier.loss() > loss + certifier.closed_gap() / 2;
      };
      if (result.settled && above(reached)) {
        offer(*result.settled);
      }
      if (independent && above(reached) && (result.rough || result.settled)) {
        offer(salvaged(task.source, demands, result.settled ? *result.settled : *result.rough,
                       *independent, closing));
      }
    }
    offer(*start);
    const double excess = certifier.loss() - std::max(reached, search.lower_bound);
    // Each wider margin costs about as much as it is wide.
    if (budget.exhausted() || excess <= certifier.closed_gap() * margin / kDesignMargin / 2) {
      break;
    }
  }
  return search;
}

}  // namespace leakbound
