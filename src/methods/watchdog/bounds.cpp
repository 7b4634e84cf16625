#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "methods/core/construction.h"
#include "methods/watchdog/alpha_lift.h"
#include "methods/watchdog/group_search.h"
#include "methods/watchdog/merging.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound {
namespace {

// Beyond this many values, the row for subset merging comes from a shorter search.
constexpr std::size_t kMostSearchedFully = 100;

double kept_bits(const Source& source, const Groups& groups) {
  const double left = uncertainty(source, watchdog::mixture_of(source, groups));
  return std::max(target_entropy(source) - left, 0.0) / kNatsPerBit;
}

PaperBound row_of(std::string name, std::string place, BoundKind kind, std::string about,
                  std::string unit) {
  return {std::move(name),  "alpha-watchdog", std::move(place), kind,
          std::move(about), std::move(unit)};
}

void add_sibson_rows(const MethodInput& input, std::vector<PaperBound>& rows) {
  const Criterion& criterion = input.problem.criterion;
  const double alpha = watchdog::order_of(criterion);
  const std::string order = std::isinf(alpha) ? "infinity" : fmt::format("{}", alpha);
  const watchdog::Sibson sibson = watchdog::sibson_of(input.numbered.source, alpha);
  rows.emplace_back(row_of("sibson-information", "Sibson information", BoundKind::kQuantity,
                           "Sibson information of S and Y, of order " + order, "bits"))
      .value = sibson.mean_nats() / kNatsPerBit;
  rows.emplace_back(row_of("max-sibson-information", "Sibson information", BoundKind::kQuantity,
                           "the same for the riskiest value of Y", "bits"))
      .value = sibson.max_nats() / kNatsPerBit;
  PaperBound& upper =
      rows.emplace_back(row_of("sibson-leakage-upper", "Sibson information", BoundKind::kUpper,
                               "both Sibson measures of S and U, under the bound", "bits"));
  if (const auto needed = watchdog::unfit_for_watchdog(criterion)) {
    upper.reason = "needs " + *needed;
  } else {
    upper.value =
        sibson_bound_nats(alpha, criterion.epsilon_upper.value_or(criterion.epsilon)) / kNatsPerBit;
  }
}

void add_partition_rows(const MethodInput& input, std::vector<PaperBound>& rows) {
  PaperBound plain = row_of("watchdog-plain-information", "watchdog", BoundKind::kQuantity,
                            "kept by merging only the high-risk values", "bits");
  PaperBound holds = row_of("watchdog-plain-holds", "watchdog", BoundKind::kCondition,
                            "merging only those meets the bound", "");
  PaperBound lower = row_of("watchdog-lower", "watchdog, widened", BoundKind::kLower,
                            "kept by method watchdog", "bits");
  PaperBound nmil = row_of("watchdog-nmil", "NMIL", BoundKind::kQuantity,
                           "the share of H(Y) that method watchdog loses", "");
  const Criterion& criterion = input.problem.criterion;
  if (const auto needed = watchdog::unfit_for_watchdog(criterion)) {
    plain.reason = holds.reason = lower.reason = nmil.reason = "needs " + *needed;
  } else {
    const Source& source = input.numbered.source;
    const Groups unwidened = watchdog::with_merged(
        source, watchdog::high_risk_values({source, criterion, -kDesignMargin}));
    const Groups widened = watchdog::certifiable_watchdog(input);
    plain.value = kept_bits(source, unwidened);
    holds.value = widened.size() == unwidened.size() ? 1 : 0;
    lower.value = kept_bits(source, widened);
    lower.about_optimum = true;
    nmil.value = watchdog::measure(source, widened, watchdog::order_of(criterion)).nmil;
  }
  rows.insert(rows.end(), {plain, holds, lower, nmil});
}

void add_subset_row(const MethodInput& input, std::vector<PaperBound>& rows) {
  const Source& source = input.numbered.source;
  const bool is_small = source.inputs() <= kMostSearchedFully;
  PaperBound& lower = rows.emplace_back(row_of(
      "subset-merging-lower", "watchdog, in several groups", BoundKind::kLower,
      is_small ? "kept by method subset-merging" : "kept by a short run of method subset-merging",
      "bits"));
  if (const auto needed = watchdog::unfit_for_subset_merging(input.problem.criterion)) {
    lower.reason = "needs " + *needed;
    return;
  }
  lower.value = kept_bits(source, watchdog::certifiable_subsets(input, is_small ? 1 : 0.15).groups);
  lower.about_optimum = true;
}

}  // namespace

void add_watchdog_bounds(const MethodInput& input, std::vector<PaperBound>& rows) {
  // A mechanism that may read the secret need not, so these lower bounds hold for either access.
  Problem problem = input.problem;
  problem.access = Access::kHidden;
  const NumberedCounts renumbered =
      input.numbered.observed() ? number_counts(input.counts, problem) : NumberedCounts{};
  const MethodInput hidden{input.counts, problem,
                           input.numbered.observed() ? renumbered : input.numbered, input.control};
  const std::size_t first = rows.size();
  add_sibson_rows(hidden, rows);
  add_partition_rows(hidden, rows);
  const bool is_its_problem =
      !input.numbered.observed() && !watchdog::unfit_for_watchdog(problem.criterion);
  for (std::size_t row = first; row < rows.size(); ++row) {
    rows[row].about_problem = is_its_problem;
  }
  add_subset_row(hidden, rows);
}

}  // namespace leakbound
