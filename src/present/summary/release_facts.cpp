#include "present/summary/release_facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/wording.h"
#include "certify/later_table.h"
#include "model/criterion_traits.h"

namespace leakbound {
namespace {

std::vector<std::string> describe_method(const MechanismSpec& spec, const MadeRelease& release) {
  const ReleaseOptions& options = release.options;
  const detail::DrawFacts& facts = release.result.internal;
  if (options.key) {
    return {fmt::format("fixed by the key, for each value of {}", listed({*options.id}))};
  }
  if (!draws_at_random(spec)) {
    return {};
  }
  if (options.draw != DrawMethod::kExact) {
    return {"independent, row by row"};
  }
  if (!facts.has_fixed_sizes) {
    return {"exact: each group is within one row of its expected size"};
  }
  return {facts.has_true_counts
              ? "exact: each value is released exactly as often as the table holds it"
              : "exact: each group has exactly its expected size"};
}

std::vector<std::string> describe_groups(const MechanismSpec& spec, const MadeRelease& release) {
  const std::optional<Realised>& realised = release.result.realised;
  if (!realised) {
    return {};
  }
  const double leakage = realised->disclosure.leakage.at(spec.criterion.name);
  std::vector<std::string> lines = {fmt::format(
      "{} is {}{} in this file's {}{}, the smallest of {}", spec.criterion.name, figure(leakage),
      unit_suffix(spec.criterion.name), counted(realised->groups, "group"),
      std::isinf(leakage) ? " (one lacks some secret value)" : "",
      counted(realised->smallest_group_rows, "row"))};
  if (draws_at_random(spec)) {
    lines.emplace_back(
        release.options.draw == DrawMethod::kExact
            ? "each group's count of each secret value is within one person of the certified count"
            : "that varies from draw to draw, and a reader of the whole file may learn as much");
  }
  return lines;
}

}  // namespace

void describe_draw(Summary& summary, const MechanismSpec& spec, const MadeRelease& release) {
  const Release& result = release.result;
  if (result.republished_records > 0) {
    summary.add("Unique", std::vector<std::string>{describe_republished(result), kRepublishedHarm});
  }
  summary.add("Draws", describe_method(spec, release));
  summary.add("As drawn", describe_groups(spec, release));
}

std::string describe_republished(const Release& release) {
  return fmt::format("{} of the {} that only one person has {} published whole",
                     with_commas(release.republished_records),
                     counted(release.unique_records, "record"),
                     release.republished_records == 1 ? "is" : "are");
}

std::string describe_plain_equivalent(const Columns& useful, bool is_coded) {
  return fmt::format(
      "This file equals the table without its secret: the true values of {}{}, in another order. "
      "Dropping the other columns and shuffling would give the same. The mechanism matters only if "
      "a row can be tied to its person.",
      listed(useful), is_coded ? ", as coded" : "");
}

bool codes_useful_columns(const MechanismSpec& spec) {
  return std::ranges::any_of(spec.useful,
                             [&](const std::string& name) { return spec.coding.contains(name); });
}

}  // namespace leakbound
