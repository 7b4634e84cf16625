#include "methods/watchdog/merging.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "leakbound/audit.h"
#include "methods/watchdog/group_search.h"
#include "methods/watchdog/widening.h"
#include "model/criterion_traits.h"
#include "model/rounding.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound::watchdog {
namespace {

constexpr double kMostWork = 1.5e9;
constexpr double kWorkPerValue = 4e6;
// Their tables take 24 bytes for each subset.
constexpr std::size_t kMostValuesSolvedExactly = 22;

Groups in_order(Groups groups) {
  for (Group& group : groups) {
    std::ranges::sort(group);
  }
  std::ranges::sort(groups);
  return groups;
}

// Whole counts often put a group exactly on an l1 or chi2 bound, where floating point cannot tell
// the side. Such groups are admitted first, and given up only if the exact check rejects one.
template <typename Find>
MergedSubsets certifiable(const MethodInput& input, const Find& find) {
  const Source& source = input.numbered.source;
  const Problem problem{.secret = input.problem.secret,
                        .useful = input.problem.useful,
                        .criterion = input.problem.criterion};
  MergedSubsets found = find(Judge(source, problem.criterion, -kDesignMargin));
  const Judge strict(source, problem.criterion, kDesignMargin);
  const auto is_clear = [&](const Group& group) { return strict.allows_group(group); };
  if (std::ranges::all_of(found.groups, is_clear) ||
      audit(input.counts,
            unlabelled_spec(problem, input.numbered, mixture_of(source, found.groups)))
          .holds) {
    return found;
  }
  return {find(strict).groups};
}

MergedSubsets merged_subsets(const Judge& judge, Control& control, double effort) {
  const Source& source = judge.source();
  if (high_risk_values(judge).empty()) {
    return {with_merged(source, {}), true};
  }
  const Group values = all_values(source);
  const auto size = static_cast<double>(values.size());
  const double work = kMostWork * effort;
  // Growth must finish to be of any use, so only far more work than planned may end it.
  Search search(judge, Budget::silent(control, 20 * std::max(work, kMostWork)));
  if (values.size() <= kMostValuesSolvedExactly &&
      best_groups_cost(search, values.size()) <= work) {
    return {best_groups(search, values), !control.was_stopped()};
  }
  control.report("growing groups", 0);
  const auto candidates =
      static_cast<std::size_t>(std::clamp(work / 4 / size / search.step_cost, 8.0, 512.0));
  // Dealing does best when a secret value is rare, and growth from single values otherwise.
  std::array starts{dealt_and_grown(search, values, std::min<std::size_t>(candidates, 32)),
                    grown_groups(search, singles_of(values), candidates, 0)};
  // Which start is better shows only after some refinement.
  const double refining = std::min(work, kWorkPerValue * effort * size);
  for (Groups& groups : starts) {
    search.budget = Budget::silent(control, refining / 5);
    groups = refined_groups(search, std::move(groups));
  }
  Groups& better = search.loss_of(starts[0]) < search.loss_of(starts[1]) ? starts[0] : starts[1];
  search.budget = Budget(control, refining * 3 / 5);
  return {refined_groups(search, std::move(better))};
}

}  // namespace

double order_of(const Criterion& criterion) {
  return criterion.alpha.value_or(std::numeric_limits<double>::infinity());
}

std::optional<std::string> unfit_for_watchdog(const Criterion& criterion) {
  const CriterionId id = traits_of(criterion).id;
  if (id == CriterionId::kAlphaLift || id == CriterionId::kMaxLift || id == CriterionId::kLift) {
    return std::nullopt;
  }
  return fmt::format("criterion alpha-lift, max-lift or lift, not {}", criterion.name);
}

std::optional<std::string> unfit_for_subset_merging(const Criterion& criterion) {
  if (traits_of(criterion).bounds_each_output) {
    return std::nullopt;
  }
  return fmt::format("a criterion that bounds each output's posterior, which {} does not",
                     criterion.name);
}

Groups certifiable_watchdog(const MethodInput& input) {
  return certifiable(input,
                     [](const Judge& judge) { return MergedSubsets{widened_watchdog(judge)}; })
      .groups;
}

MergedSubsets certifiable_subsets(const MethodInput& input, double effort) {
  const Source& source = input.numbered.source;
  MergedSubsets found = certifiable(input, [&](const Judge& judge) {
    return merged_subsets(judge, input.control, effort * input.control.effort());
  });
  if (Groups single = certifiable_watchdog(input);
      uncertainty(source, mixture_of(source, single)) <
      uncertainty(source, mixture_of(source, found.groups))) {
    found.groups = std::move(single);
  }
  found.groups = in_order(std::move(found.groups));
  return found;
}

}  // namespace leakbound::watchdog
