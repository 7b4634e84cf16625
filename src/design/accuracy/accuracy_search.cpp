#include "design/accuracy/accuracy_search.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "solver/assignment/salvage.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound {
namespace {

// For a solution that cannot be certified cheaply at the usual margin.
constexpr std::array kWiderMargins{1e-8, 1e-6, 1e-4};
// For a loss so sensitive to the bound that the usual margin alone leaves the gap open.
constexpr double kNarrowMargin = 1e-13;
// The work that goes on after a request to stop, so that there is something to return.
constexpr double kClosingWork = 3e9;

class Search {
 public:
  Search(const AccuracyTask& task, const Criterion& criterion, Certifier& certifier, Budget& budget)
      : task_(task),
        criterion_(criterion),
        certifier_(certifier),
        budget_(budget),
        demands_{regions_of(criterion), task.output_mass},
        independent_(independent_start(task.source, demands_, task.costs)),
        earlier_(task.trail != nullptr ? *task.trail : Mixture{}) {
    budget_.spend(pricing_work(task.source, task.costs.outputs()));
    if (independent_) {
      expanded_independent_ = task.expand(*independent_);
    }
  }

  AccuracySearch run() {
    if (!attempt(kDesignMargin) || over_cap_) {
      return result_;
    }
    const double margin_cost = std::min(solved_loss_, certifier_.loss()) - result_.lower_bound;
    const double certain_loss = std::max(solved_loss_, result_.lower_bound);
    for (const double margin : kWiderMargins) {
      // A margin costs about as much as it is wide.
      const bool could_pay = certifier_.loss() - certain_loss >
                             std::max(margin / kOptimalGap, 0.5) * certifier_.closed_gap();
      if (!could_pay || budget_.exhausted() || !attempt(margin)) {
        break;
      }
    }
    if (margin_cost > certifier_.closed_gap() && !budget_.exhausted()) {
      attempt(kNarrowMargin);
    }
    return result_;
  }

 private:
  void offer(const Mixture& mixture) {
    certifier_.offer_repaired(task_.expand(mixture), expanded_independent_);
  }

  std::optional<Mixture> find_start() {
    Placement placement = place_all(task_.source, demands_, task_.costs, budget_);
    if (!placement.mixture && !placement.impossible && !certifier_.best() && budget_.exhausted()) {
      Control unstoppable;
      Budget closing(unstoppable, kClosingWork);
      placement = place_all(task_.source, demands_, task_.costs, closing);
    }
    if (placement.impossible) {
      result_.lower_bound = kForbidden;
    }
    result_.left_over = placement.left_over;
    return std::move(placement.mixture);
  }

  // Whether there was a start to improve on.
  bool attempt(double margin) {
    demands_.regions = regions_of(criterion_, margin);
    const std::optional<Mixture> start = independent_ ? independent_ : find_start();
    if (!start) {
      return false;
    }
    if (!budget_.exhausted()) {
      improve(*start);
    }
    offer(*start);
    return true;
  }

  void improve(const Mixture& start) {
    AssignmentProgram program(task_.source, demands_, start);
    program.suggest(earlier_);
    const auto result = program.minimise(
        task_.costs,
        {.typical_cost = certifier_.typical_cost(), .gap = kOptimalGap / 5, .persist = true},
        budget_);
    result_.lower_bound = std::max(result_.lower_bound, result.lower_bound);
    if (task_.trail != nullptr && (result.settled || result.rough)) {
      *task_.trail = result.settled ? *result.settled : *result.rough;
    }
    solved_loss_ = result.settled ? expected_cost(task_.costs, *result.settled) : 0;
    if (result.settled && criterion_.max_outputs) {
      const auto unused = std::count(result.settled->begin(), result.settled->end(), Sparse{});
      over_cap_ =
          result.settled->size() - static_cast<std::size_t>(unused) > *criterion_.max_outputs;
    }
    const auto falls_short = [&] {
      return certifier_.loss() > solved_loss_ + certifier_.closed_gap() / 2;
    };
    Control unstoppable;
    Budget closing(unstoppable, kClosingWork);
    if (result.settled) {
      offer(program.refined_mixture(closing));
    }
    if (result.settled && falls_short()) {
      offer(*result.settled);
    }
    if (independent_ && result.settled && falls_short()) {
      offer(salvaged(task_.source, demands_, *result.settled, *independent_, closing));
    }
    if (independent_ && result.rough &&
        certifier_.loss() > expected_cost(task_.costs, *result.rough) + certifier_.closed_gap() &&
        certifier_.loss() > result_.lower_bound + certifier_.closed_gap()) {
      offer(salvaged(task_.source, demands_, *result.rough, *independent_, closing));
    }
  }

  const AccuracyTask& task_;
  const Criterion& criterion_;
  Certifier& certifier_;
  Budget& budget_;
  Demands demands_;
  std::optional<Mixture> independent_;
  Mixture earlier_;
  std::optional<Mixture> expanded_independent_;
  AccuracySearch result_;
  /// The loss of the last program's solution before it was certified, or zero without one.
  double solved_loss_ = 0;
  /// Whether that solution has too many outputs, which no margin would change.
  bool over_cap_ = false;
};

constexpr std::array kRoundEpsilons{0.001, 0.002, 0.005, 0.01, 0.02, 0.05,  0.1, 0.2,
                                    0.5,   1.0,   2.0,   5.0,  10.0, 100.0, 1e3, 1e6};
// A lift of zero breaks a floor however low, and below this one the solver might not notice.
constexpr double kLowestFloor = 1e-5;

bool can_meet(const Source& source, const Demands& demands, const MoveCosts& costs,
              Budget& budget) {
  return independent_start(source, demands, costs) ||
         place_all(source, demands, costs, budget).mixture;
}

std::optional<double> sufficient_epsilon(const Criterion& criterion, const Source& source,
                                         const std::vector<double>& output_mass,
                                         const MoveCosts& costs, Budget& budget) {
  const auto regions_at = [&](double epsilon) {
    return regions_of({.name = criterion.name, .epsilon = epsilon, .alpha = criterion.alpha});
  };
  std::vector<double> epsilons;
  for (const double epsilon : kRoundEpsilons) {
    const Region region = regions_at(epsilon).aimed;
    if (epsilon > criterion.epsilon && (region.lowest == 0 || region.lowest >= kLowestFloor)) {
      epsilons.push_back(epsilon);
    }
  }
  const auto first = std::partition_point(epsilons.begin(), epsilons.end(), [&](double epsilon) {
    return !can_meet(source, {regions_at(epsilon), output_mass}, costs, budget);
  });
  return first == epsilons.end() ? std::nullopt : std::optional(*first);
}

}  // namespace

AccuracySearch search_accuracy(const AccuracyTask& task, const Criterion& criterion,
                               Certifier& certifier, Budget& budget) {
  return Search(task, criterion, certifier, budget).run();
}

std::string explain_conflict(const Problem& problem, const NumberedCounts& numbered,
                             const MoveCosts& costs, const AccuracySearch& search, Budget& budget) {
  const Source& source = numbered.source;
  const Criterion& criterion = problem.criterion;
  const Regions regions = regions_of(criterion);
  const auto output_mass =
      problem.keep_distribution ? useful_distribution(numbered) : std::vector<double>{};
  const bool capped = criterion.max_outputs && *criterion.max_outputs < costs.outputs();

  std::vector<std::string> remedies;
  if (problem.loss.kind == LossKind::kCosts) {
    remedies.push_back(
        search.left_over
            ? fmt::format(
                  "allow more moves in the cost table, starting with those from {}",
                  describe_cells(numbered.useful_values[numbered.useful_of[*search.left_over]]))
            : "allow more moves in the cost table");
  }
  if (capped && can_meet(source, {regions}, costs, budget)) {
    remedies.emplace_back("raise max_outputs");
  } else {
    if (problem.keep_distribution && can_meet(source, {regions}, costs, budget)) {
      remedies.emplace_back("stop keeping the distribution");
    }
    if (const auto epsilon = sufficient_epsilon(criterion, source, output_mass, costs, budget)) {
      remedies.push_back(fmt::format("raise epsilon ({:g} is enough{})", *epsilon,
                                     capped ? " once max_outputs is raised too"
                                     : criterion.epsilon_lower || criterion.epsilon_upper
                                         ? " on both sides"
                                         : ""));
    }
  }
  return fmt::format(
      "{} meets {} at epsilon {:g} with the allowed moves{}{}; {}",
      search.lower_bound == kForbidden ? "no mechanism" : "no mechanism was found that",
      criterion.name, criterion.epsilon,
      problem.keep_distribution ? " and keeps the distribution" : "",
      capped ? fmt::format(" and at most {} outputs", *criterion.max_outputs) : "",
      fmt::join(remedies, ", or "));
}

}  // namespace leakbound
