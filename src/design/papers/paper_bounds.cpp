#include "design/core/plan.h"
#include "leakbound/bounds.h"
#include "methods/core/construction.h"
#include "model/criterion_traits.h"
#include "model/several_bounds.h"

namespace leakbound {

std::vector<PaperBound> paper_bounds(const Counts& counts, const Problem& problem,
                                     const DesignOptions& options) {
  validate(problem);
  validate(options);
  const CodedProblem coded = code_problem(counts, problem);
  // The papers' problem: information, about one known distribution, with nothing else published.
  Problem plain;
  plain.secret = problem.secret;
  plain.useful = problem.useful;
  plain.access = problem.access;
  plain.target = problem.target;
  plain.priority = problem.priority;
  plain.reverse_channel = problem.reverse_channel;
  const NumberedCounts numbered = number_counts(coded.counts, plain);
  plain.criterion = settled(problem.criterion, numbered);
  Control control(options);
  std::vector<PaperBound> rows;
  for (const auto add :
       {add_chi2_bounds, add_information_bounds, add_l1_bounds, add_watchdog_bounds}) {
    add({coded.counts, plain, numbered, control}, rows);
  }
  const bool is_posed =
      problem.utility == Utility::kInformation && !problem.as_values && problem.keep.empty() &&
      !problem.survey_weight && !problem.confidence && !has_several_bounds(problem) &&
      (!problem.criterion.max_outputs || traits_of(problem.criterion).needs_output_cap);
  for (PaperBound& row : rows) {
    row.about_optimum =
        row.about_optimum && row.value && is_posed && problem.reverse_channel.empty();
    // What a paper promises of a method is named after that method.
    const bool is_of_method = row.name.starts_with(problem.method + '-');
    row.about_problem = is_posed && (row.about_problem || row.about_optimum || is_of_method);
  }
  return rows;
}

}  // namespace leakbound
