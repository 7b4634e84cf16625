#include "methods/watchdog/merging.h"

#include <algorithm>
#include <array>
#include <limits>

#include "methods/watchdog/group_search.h"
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

namespace leakbound {
namespace {

using watchdog::Group;

void require_fit(const MethodInput& input, const std::optional<std::string>& unfit) {
  if (unfit) {
    refuse_method(input, *unfit);
  }
  if (input.numbered.observed()) {
    refuse_method(input, "hidden access, since it merges useful values whatever the secret");
  }
}

struct Tally {
  std::size_t groups = 0;
  std::size_t values = 0;
};

Tally merged_in(const Groups& groups) {
  Tally tally;
  for (const Group& group : groups) {
    if (group.size() > 1) {
      ++tally.groups;
      tally.values += group.size();
    }
  }
  return tally;
}

Construction merging_construction(const MethodInput& input, const Groups& groups,
                                  std::size_t high_risk) {
  const Source& source = input.numbered.source;
  const double alpha = watchdog::order_of(input.problem.criterion);
  const Merging merging = watchdog::measure(source, groups, alpha);
  const Tally merged = merged_in(groups);
  Construction built{.mixture = watchdog::mixture_of(source, groups),
                     .details = {{"nmil", merging.nmil},
                                 {"sibson_order", alpha},
                                 {"sibson_bits", merging.sibson_nats / kNatsPerBit},
                                 {"max_sibson_bits", merging.max_sibson_nats / kNatsPerBit},
                                 {"high_risk_values", static_cast<double>(high_risk)},
                                 {"merged_values", static_cast<double>(merged.values)},
                                 {"merged_groups", static_cast<double>(merged.groups)}}};
  built.notes.push_back(with_code(
      "merging-loss",
      fmt::format(
          "NMIL, the share of the useful entropy that merging loses, is {:.4g}. The groups' Sibson "
          "information of order {} is {:.4g} bits, and its maximum form {:.4g} bits.",
          merging.nmil, std::isinf(alpha) ? "infinity" : fmt::format("{}", alpha),
          merging.sibson_nats / kNatsPerBit, merging.max_sibson_nats / kNatsPerBit)));
  if (!input.problem.as_values) {
    built.notes.push_back(message(
        "nothing-random",
        "Nothing is random, so the bound holds for the groups exactly as they are published."));
  }
  if (groups.size() == 1 && source.inputs() > 1) {
    built.warnings.push_back(
        message("all-merged",
                "All the values are merged into one, so nothing is kept. Try a larger epsilon, or "
                "the optimal method, which can split a value between groups."));
  }
  return built;
}

std::size_t count_high_risk(const MethodInput& input, const Groups& groups) {
  // With a value on the bound, the exact check has decided whether it could stay alone.
  const watchdog::Judge lenient(input.numbered.source, input.problem.criterion, -kDesignMargin);
  const std::size_t failing = watchdog::high_risk_values(lenient).size();
  return failing == 0 && groups.size() < input.numbered.source.inputs()
             ? watchdog::high_risk_values(
                   {input.numbered.source, input.problem.criterion, kDesignMargin})
                   .size()
             : failing;
}

}  // namespace

Construction watchdog_method(const MethodInput& input) {
  require_fit(input, watchdog::unfit_for_watchdog(input.problem.criterion));
  const Groups groups = watchdog::certifiable_watchdog(input);
  const std::size_t high_risk = count_high_risk(input, groups);
  const std::size_t merged = merged_in(groups).values;
  Construction built = merging_construction(input, groups, high_risk);
  if (merged > 0) {
    std::string note = fmt::format("The watchdog merges {} of the {} values into one group", merged,
                                   input.numbered.source.inputs());
    note += merged == high_risk
                ? ": those that break the bound."
                : fmt::format(
                      ": the {} at high risk, and {} more without which the group would still "
                      "break the bound.",
                      high_risk, merged - high_risk);
    built.notes.insert(
        built.notes.begin(),
        with_code("watchdog-merge",
                  note + " Method subset-merging, with several groups, often keeps more."));
  }
  return built;
}

Construction subset_merging_method(const MethodInput& input) {
  require_fit(input, watchdog::unfit_for_subset_merging(input.problem.criterion));
  const auto [groups, is_best] = watchdog::certifiable_subsets(input);
  const Tally merged = merged_in(groups);
  Construction built = merging_construction(input, groups, count_high_risk(input, groups));
  if (merged.values > 0) {
    built.notes.insert(
        built.notes.begin(),
        message("subset-merge", "{} of the {} values are merged, into {} group{}. {}",
                merged.values, input.numbered.source.inputs(), merged.groups,
                merged.groups == 1 ? "" : "s",
                is_best ? "Every way of grouping them was covered, and none keeps more."
                        : "The search was local, so another grouping may keep more."));
  }
  return built;
}

}  // namespace leakbound
