#include "leakbound/design.h"

#include "design/accuracy/accuracy.h"
#include "design/core/plan.h"
#include "design/designer.h"
#include "design/information/information.h"
#include "design/kept/kept.h"
#include "design/population/population.h"
#include "design/several/accurate_values.h"

namespace leakbound {
namespace {

Finding follow_route(const Plan& plan) {
  switch (plan.route) {
    case DesignRoute::kWithinKept:
      return find_within_kept(plan, design_prepared);
    case DesignRoute::kPublished:
      return find_by_method(plan);
    case DesignRoute::kPopulation:
      return find_for_population(plan, follow_route);
    case DesignRoute::kPriority:
      return find_with_priority(plan);
    case DesignRoute::kAccuracy:
      return find_most_accurate(plan);
    case DesignRoute::kAccuracyUnderSeveral:
      return find_accurate_under_several(plan);
    case DesignRoute::kInformation:
      break;
  }
  return find_most_informative(plan);
}

}  // namespace

Design design_prepared(const PreparedCounts& prepared, const Problem& problem, Control& control,
                       Trail* trail) {
  Trail fresh;
  const Plan plan = make_plan(prepared, problem, control, trail != nullptr ? *trail : fresh);
  return finish(plan, follow_route(plan));
}

Design design(const Counts& counts, const Problem& problem, const DesignOptions& options) {
  validate(problem);
  validate(options);
  Control control(options);
  const CodedProblem coded = code_problem(counts, problem);
  Design result =
      design_prepared(prepare(coded.counts, coded.problem, coded.coding), coded.problem, control);
  add_table_remarks(coded, result);
  return result;
}

}  // namespace leakbound
