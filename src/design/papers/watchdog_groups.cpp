#include <cstddef>
#include <optional>
#include <string>

#include "leakbound/error.h"
#include "leakbound/watchdog.h"
#include "methods/watchdog/merging.h"
#include "model/criterion_traits.h"

namespace leakbound {
namespace {

// Runs a method on a matrix, and names the values by its columns.
template <typename Method>
Groups groups_of(const Matrix& joint, const Criterion& criterion, const DesignOptions& options,
                 std::optional<std::string> (*unfit)(const Criterion&), const Method& method) {
  Problem problem{.secret = {"S"}, .useful = {"Y"}, .criterion = criterion};
  validate(problem);
  validate(options);
  problem.criterion = canonical(criterion);
  if (const auto needed = unfit(problem.criterion)) {
    throw InputError("merging values this way needs " + *needed);
  }
  const Counts counts = counts_of(joint);
  const NumberedCounts numbered = number_counts(counts, problem);
  Control control(options);
  Groups groups = method(MethodInput{counts, problem, numbered, control});
  for (watchdog::Group& group : groups) {
    for (std::size_t& y : group) {
      y = std::stoul(numbered.useful_values[y][0]) - 1;
    }
  }
  return groups;
}

}  // namespace

Groups watchdog_groups(const Matrix& joint, const Criterion& criterion) {
  return groups_of(joint, criterion, {}, watchdog::unfit_for_watchdog,
                   watchdog::certifiable_watchdog);
}

Groups subset_merging_groups(const Matrix& joint, const Criterion& criterion,
                             const DesignOptions& options) {
  return groups_of(
      joint, criterion, options, watchdog::unfit_for_subset_merging,
      [](const MethodInput& input) { return watchdog::certifiable_subsets(input).groups; });
}

}  // namespace leakbound
