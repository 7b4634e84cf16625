#include "leakbound/design.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <utility>

#include "design/accuracy/accuracy.h"
#include "design/core/coded.h"
#include "design/core/finish.h"
#include "design/core/trail.h"
#include "design/designer.h"
#include "design/information/information.h"
#include "design/information/priority.h"
#include "design/kept/kept.h"
#include "design/population/population.h"
#include "leakbound/error.h"
#include "methods/methods.h"
#include "model/columns.h"
#include "solver/regions/criterion_regions.h"
#include "solver/search/simple_bounds.h"

namespace leakbound {
namespace {

Design accurate_design(const Counts& counts, const Problem& problem, const NumberedCounts& numbered,
                       Control& control, Trail& trail) {
  AccurateMechanism found = design_for_accuracy(counts, problem, numbered, control, &trail.moves);
  const Source& source = numbered.source;
  const double least = simple_bound(source, region_of(problem.criterion, 0)).uncertainty;
  const double upper = std::max((target_entropy(source) - least) / kNatsPerBit,
                                found.mechanism.certificate().information_bits);
  return {.mechanism = std::move(found.mechanism),
          .status = found.optimal ? Status::kOptimal : Status::kFeasible,
          .upper_bound_bits = upper,
          .loss = found.loss,
          .loss_lower_bound = found.loss_lower_bound,
          .bound_source = std::move(found.bound_source)};
}

Design dispatch(const Counts& counts, const Problem& problem, const NumberedCounts& numbered,
                Control& control, Trail& trail) {
  if (problem.method != "optimal") {
    return design_by_method({counts, problem, numbered, control});
  }
  if (problem.survey_weight || problem.confidence) {
    return design_for_population(counts, problem, numbered, control, trail);
  }
  if (!problem.priority.empty()) {
    return design_with_priority(counts, problem, numbered, control, trail);
  }
  return problem.utility == Utility::kAccuracy
             ? accurate_design(counts, problem, numbered, control, trail)
             : design_for_information(counts, problem, numbered, control, trail);
}

}  // namespace

Design design_numbered(const Counts& counts, const Problem& problem, const NumberedCounts& numbered,
                       Control& control, Trail* trail) {
  Problem settled = problem;
  settled.criterion = canonical(problem.criterion);
  if (settled.criterion.name == "weighted-l1" && !settled.criterion.max_outputs) {
    settled.criterion.max_outputs = numbered.useful_values.size();
  }
  if (problem.as_values &&
      settled.criterion.max_outputs.value_or(SIZE_MAX) < numbered.useful_values.size()) {
    throw InputError(
        fmt::format("as-values releases all {} useful values, which is above the cap of {} "
                    "outputs; raise the cap, or use accuracy utility",
                    numbered.useful_values.size(), *settled.criterion.max_outputs));
  }
  Trail own;
  Design result = dispatch(counts, settled, numbered, control, trail != nullptr ? *trail : own);
  result.cut_short = control.was_stopped();
  add_remarks(problem, numbered, result);
  return result;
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

Design design_coded(const Counts& counts, const Problem& problem, Control& control, Trail* trail) {
  return problem.keep.empty()
             ? design_numbered(counts, problem, number_counts(counts, problem), control, trail)
             : design_within_kept(counts, problem, control, trail);
}

Design design(const Counts& counts, const Problem& problem, const DesignOptions& options) {
  validate(problem);
  validate(options);
  Control control(options);
  const CodedProblem coded = code_problem(counts, problem);
  Design result = design_coded(coded.counts, coded.problem, control);
  attach_coding(coded, result);
  return result;
}

}  // namespace leakbound
