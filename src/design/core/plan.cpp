#include "design/core/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "coding/labels.h"
#include "model/columns.h"
#include "model/criterion_traits.h"

namespace leakbound {
namespace {

DesignRoute route_for(const Problem& problem) {
  if (!problem.keep.empty()) {
    return DesignRoute::kWithinKept;
  }
  if (problem.method != "optimal") {
    return DesignRoute::kPublished;
  }
  if (problem.survey_weight || problem.confidence) {
    return DesignRoute::kPopulation;
  }
  if (!problem.priority.empty()) {
    return DesignRoute::kPriority;
  }
  return problem.utility == Utility::kAccuracy ? DesignRoute::kAccuracy : DesignRoute::kInformation;
}

/// Groups list their values in byte order, which puts [100, 200) before [20, 30).
void put_bins_in_order(MechanismSpec& spec) {
  for (std::size_t column = 0; column < spec.columns.size(); ++column) {
    const auto coding = spec.coding.find(spec.columns[column]);
    if (coding == spec.coding.end() || coding->second.kind.empty() ||
        !has_column(spec.useful, coding->first)) {
      continue;
    }
    for (Cells& output : spec.outputs) {
      output[column] = with_bins_in_order(output[column], coding->second.labels);
    }
  }
}

MechanismSpec as_released(const Plan& plan, MechanismSpec spec) {
  spec.coding = plan.coding;
  put_bins_in_order(spec);
  return spec;
}

}  // namespace

PreparedCounts prepare(const Counts& counts, const Problem& problem, Coding coding) {
  return {counts, std::move(coding),
          problem.keep.empty() ? number_counts(counts, problem) : NumberedCounts{}};
}

Criterion settled(const Criterion& criterion, const NumberedCounts& numbered) {
  Criterion result = canonical(criterion);
  if (traits_of(result).takes_output_cap && !result.max_outputs) {
    result.max_outputs = numbered.useful_values.size();
  }
  return result;
}

Plan make_plan(const PreparedCounts& prepared, const Problem& problem, Control& control,
               Trail& trail) {
  Plan plan{.counts = prepared.counts,
            .coding = prepared.coding,
            .numbered = prepared.numbered,
            .problem = problem,
            .stated = problem.criterion,
            .route = route_for(problem),
            .control = control,
            .trail = trail};
  if (plan.route == DesignRoute::kWithinKept) {
    return plan;
  }
  plan.problem.criterion = settled(problem.criterion, plan.numbered);
  const std::size_t values = plan.numbered.useful_values.size();
  const std::size_t cap = plan.problem.criterion.max_outputs.value_or(values);
  if (problem.as_values && cap < values) {
    throw InputError(
        fmt::format("as-values releases all {} useful values, which is above the cap of {} "
                    "outputs; raise the cap, or use accuracy utility",
                    values, cap));
  }
  return plan;
}

double most_information_bits(const Counts& counts, const Problem& problem) {
  const Columns& target = problem.target.empty() ? problem.useful : problem.target;
  const Columns reads =
      union_of({problem.keep, problem.useful,
                problem.access == Access::kObserved ? problem.secret : Columns{}});
  const auto bits_in = [&](const Columns& columns) {
    double nats = 0;
    for (const auto& [cells, weight] : counts.select(columns)) {
      nats += entropy_term(weight.to_double() / counts.total().to_double());
    }
    return nats / kNatsPerBit;
  };
  return std::max(bits_in(target) + (bits_in(reads) - bits_in(union_of({reads, target}))), 0.0);
}

Mechanism certify_for(const Plan& plan, MechanismSpec spec) {
  return Mechanism::certify(plan.counts, as_released(plan, std::move(spec)));
}

Attempt attempt(const Plan& plan, MechanismSpec spec) {
  // It names no output when the bound holds for the rows, but not with the confidence asked for.
  detail::Refusal refusal;
  try {
    return {.mechanism =
                Mechanism::certify(plan.counts, as_released(plan, std::move(spec)), refusal)};
  } catch (const BoundError&) {
    return {.failing_outputs = std::move(refusal.failing_outputs)};
  }
}

}  // namespace leakbound
