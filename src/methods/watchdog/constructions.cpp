#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/message.h"
#include "methods/core/construction.h"
#include "methods/watchdog/merging.h"
#include "methods/watchdog/widening.h"
#include "solver/regions/criterion_regions.h"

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
