#include "design/accuracy/accuracy.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "design/accuracy/accuracy_search.h"
#include "design/accuracy/certifier.h"
#include "design/accuracy/loss.h"
#include "design/accuracy/pooled_values.h"
#include "design/core/finish.h"
#include "leakbound/error.h"
#include "solver/regions/criterion_regions.h"
#include "solver/search/simple_bounds.h"

namespace leakbound {
namespace {

constexpr double kAccuracyWork = 2e10;

void require_solvable(const Source& source, std::size_t values) {
  const auto refuse = [&](const std::string& what, std::size_t limit) {
    throw InputError(fmt::format(
        "{}, and for accuracy the limit is {}; bin numbers into ranges, merge rare values or name "
        "fewer columns",
        what, limit));
  };
  if (source.inputs() * values > kMostAccuracyMoves) {
    refuse(fmt::format("the table's {} distinct useful values allow {} moves", values,
                       source.inputs() * values),
           kMostAccuracyMoves);
  }
  if (source.secrets() * values > kMostAccuracyLifts) {
    refuse(fmt::format("the table's {} distinct useful values and {} secret values make {} pairs",
                       values, source.secrets(), source.secrets() * values),
           kMostAccuracyLifts);
  }
}

// Each input goes to its cheapest value, and stays as it is when that is no dearer.
Mixture cheapest_mixture(const NumberedCounts& numbered, const MoveCosts& costs) {
  Mixture mixture(costs.outputs());
  std::vector<double> row(costs.outputs());
  for (std::uint32_t x = 0; x < numbered.source.inputs(); ++x) {
    std::size_t v = numbered.useful_of[x];
    if (costs.of({x, numbered.useful_of[x]}) > 0) {
      costs.fill(x, row);
      const auto cheapest = std::min_element(row.begin(), row.end());
      v = *cheapest < row[v] ? cheapest - row.begin() : v;
    }
    mixture[v].push_back({x, numbered.source.mass[x]});
  }
  return mixture;
}

AccuracySearch search_pooled(const Plan& plan, Certifier& certifier, Budget& budget) {
  const Problem& problem = plan.problem;
  const PooledValues pooled(plan.numbered);
  require_solvable(pooled.source(), pooled.pools());
  std::vector<double> pool_mass(problem.keep_distribution ? pooled.pools() : 0);
  for (std::size_t x = 0; problem.keep_distribution && x < pooled.source().inputs(); ++x) {
    pool_mass[pooled.pool_of()[x]] += pooled.source().mass[x];
  }
  const auto costs = zero_one_costs(pooled.pool_of(), pooled.pools());
  const auto expand = [&](const Mixture& mixture) { return pooled.unpooled(mixture); };
  return {search_accuracy({pooled.source(), *costs, pool_mass, expand, &plan.trail.moves},
                          problem.criterion, certifier, budget)
              .lower_bound};
}

AccuracySearch search_values(const Plan& plan, const MoveCosts& costs, Certifier& certifier,
                             Budget& budget) {
  const Problem& problem = plan.problem;
  const Source& source = plan.numbered.source;
  require_solvable(source, costs.outputs());
  const std::size_t cap = problem.criterion.max_outputs.value_or(costs.outputs());
  const bool capped = cap < costs.outputs();
  // Without the cap the problem is a relaxation, whose optimum may happen to meet it.
  Budget uncapped(budget.control(), budget.left() / (capped ? 2 : 1));
  AccuracySearch search =
      search_accuracy({source, costs, certifier.demands().output_mass,
                       [](const Mixture& same) { return same; }, &plan.trail.moves},
                      problem.criterion, certifier, uncapped);
  budget.spend(uncapped.spent());
  if (capped && certifier.loss() - search.lower_bound > certifier.closed_gap()) {
    search.lower_bound =
        std::max(search.lower_bound,
                 search_capped(source, costs, problem.criterion, cap, certifier, budget));
  }
  return search;
}

}  // namespace

Finding find_most_accurate(const Plan& plan) {
  const Problem& problem = plan.problem;
  const NumberedCounts& numbered = plan.numbered;
  const std::size_t values = numbered.useful_values.size();
  const auto costs = loss_costs(problem, numbered);
  const std::size_t cap = problem.criterion.max_outputs.value_or(values);
  if (problem.keep_distribution && cap < values) {
    throw InputError(fmt::format(
        "keeping the distribution releases all {} useful values, but max_outputs is {}; raise "
        "max_outputs, or stop keeping the distribution",
        values, cap));
  }
  Certifier certifier(plan, *costs);
  const auto finding = [&](double least_loss, const char* bound_source) -> Finding {
    const Bound information = simple_bound(numbered.source, region_of(problem.criterion, 0));
    return {.mechanism = certifier.best().value(),
            .most_bits = bits_kept(numbered.source, information.uncertainty),
            .loss = certifier.loss(),
            .least_loss = least_loss,
            .closed_gap = std::max(certifier.closed_gap(), kOptimalGap),
            .bound_source = bound_source};
  };
  const Mixture cheapest = cheapest_mixture(numbered, *costs);
  const char* const cheapest_source = "each value's cheapest move";
  if (certifier.offer(cheapest)) {
    return finding(certifier.loss(), cheapest_source);
  }

  const double work = kAccuracyWork * plan.control.effort();
  Budget budget(plan.control, work);
  // Merging outputs can raise "weighted-l1", which is the criterion that has a cap.
  const bool poolable = problem.loss.kind == LossKind::kChanged && problem.useful.size() == 1 &&
                        !problem.criterion.max_outputs;
  const AccuracySearch search = poolable ? search_pooled(plan, certifier, budget)
                                         : search_values(plan, *costs, certifier, budget);
  if (!certifier.best()) {
    if (budget.exhausted() && search.lower_bound < kForbidden) {
      throw Error(
          "the search ended before it found any mechanism that uses only the allowed moves; give "
          "it more time or effort, or allow more moves");
    }
    Budget explaining(plan.control, work);
    throw ConflictingDemands(explain_conflict(problem, numbered, *costs, search, explaining));
  }

  const double floor = expected_cost(*costs, cheapest) * (1 - 1e-10);
  return finding(
      std::max(search.lower_bound, floor),
      search.lower_bound > floor ? "dual multipliers priced over every move" : cheapest_source);
}

double least_possible_loss(const Problem& problem, const NumberedCounts& numbered) {
  const auto costs = loss_costs(problem, numbered);
  const double cheapest = expected_cost(*costs, cheapest_mixture(numbered, *costs));
  if (!problem.keep_distribution || problem.loss.kind != LossKind::kCosts) {
    return cheapest;
  }
  // What is left is a transport problem, which is the same program for a constant secret.
  Source source;
  source.secret_prior = {1};
  source.mass = numbered.source.mass;
  source.lifts.assign(source.inputs(), {{0, 1}});
  require_solvable(source, costs->outputs());
  const Demands demands{Regions{}, useful_distribution(numbered)};
  Control control;
  Budget budget(control, kAccuracyWork);
  const Placement placement = place_all(source, demands, *costs, budget);
  if (placement.impossible) {
    throw InputError(
        "the allowed moves cannot keep the distribution at any epsilon; allow more moves in the "
        "cost table, or stop keeping the distribution");
  }
  if (!placement.mixture) {
    return cheapest;
  }
  AssignmentProgram program(source, demands, *placement.mixture);
  const auto result =
      program.minimise(*costs, {.typical_cost = typical_cost(*costs, source.inputs())}, budget);
  return std::max(cheapest, result.lower_bound);
}

}  // namespace leakbound
