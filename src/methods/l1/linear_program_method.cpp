#include <fmt/format.h>

#include <utility>

#include "base/message.h"
#include "methods/core/construction.h"
#include "methods/l1/geometry.h"
#include "methods/l1/programs.h"
#include "model/criterion_traits.h"

namespace leakbound {
namespace {

void check_problem(const MethodInput& input) {
  const Problem& problem = input.problem;
  if (traits_of(problem.criterion).id != CriterionId::kL1 &&
      traits_of(problem.criterion).id != CriterionId::kWeightedL1) {
    refuse_method(input, "criterion l1 or weighted-l1");
  }
  if (problem.access != Access::kHidden) {
    refuse_method(input, "hidden access");
  }
  if (!problem.target.empty()) {
    refuse_method(input, "information about the useful columns themselves, so no target");
  }
  if (problem.as_values && problem.criterion.max_outputs) {
    refuse_method(input,
                  "to release groups under weighted-l1, since values drawn from them can break it");
  }
}

void describe_error(const L1Geometry& geometry, double epsilon, double approximation,
                    Construction& built) {
  const L1Margin margin = l1_margins(geometry, epsilon).sharp;
  if (geometry.degenerate) {
    built.warnings.push_back(message("degenerate-source",
                                     "This source is degenerate: the paper's error margins do not "
                                     "hold, and {} may keep far more.",
                                     option("method", "optimal")));
  } else if (epsilon >= margin.epsilon_limit) {
    built.notes.push_back(message("no-error-margin",
                                  "The approximation has no error margin from an epsilon of {} on. "
                                  "The mechanism is valid, but {} may keep more.",
                                  fmt::format("{:.4g}", margin.epsilon_limit),
                                  option("method", "optimal")));
  } else {
    built.notes.push_back(with_code(
        "error-margin",
        fmt::format("The optimum is at most {:.3g} bits above that approximation.", margin.bits)));
    built.details["error_margin_bits"] = margin.bits;
    // The program is solved just inside the bound, and to a tolerance.
    built.most_bits = approximation + margin.bits + kOptimalGap / 2;
  }
}

Construction construct(const MethodInput& input) {
  const Source& source = input.numbered.source;
  const Criterion& criterion = input.problem.criterion;
  const L1Geometry geometry = l1::geometry_of(source);
  l1::Filling filling = criterion.max_outputs
                            ? l1::solve_multisets(source, geometry, criterion.epsilon,
                                                  *criterion.max_outputs, input.control)
                            : l1::solve_strong(source, geometry, criterion.epsilon, input.control);
  const double approximation = (target_entropy(source) - filling.cost) / kNatsPerBit;
  Construction built{.mixture = std::move(filling.outputs)};
  built.notes.push_back(
      with_code("linear-program-utility",
                fmt::format("The linear program, over {} bases, puts the utility at {:.4g} bits.",
                            geometry.bases.size(), approximation)));
  built.details = {{"approximation_bits", approximation},
                   {"bases", static_cast<double>(geometry.bases.size())},
                   {"epsilon2", geometry.epsilon2}};
  if (!criterion.max_outputs) {
    describe_error(geometry, criterion.epsilon, approximation, built);
  }
  return built;
}

}  // namespace

Construction linear_program_method(const MethodInput& input) {
  check_problem(input);
  try {
    return construct(input);
  } catch (const Unmet& unmet) {
    if (!input.control.was_stopped()) {
      refuse_method(input, unmet.assumption());
    }
    return {.mixture = {to_sparse(input.numbered.source.mass)},
            .warnings = {
                message("search-cut-short",
                        "The linear program was stopped before it had a solution, so this is one "
                        "group, which keeps nothing.")}};
  }
}

}  // namespace leakbound
