#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "base/text.h"
#include "design/accuracy/accuracy_search.h"
#include "solver/assignment/feasibility.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound {
namespace {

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
