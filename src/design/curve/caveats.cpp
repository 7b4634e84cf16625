#include "design/curve/caveats.h"

#include <algorithm>
#include <vector>

#include "base/message.h"
#include "base/wording.h"
#include "model/criterion_traits.h"

namespace leakbound {

void add_caveats(Curve& curve) {
  const Problem& problem = curve.problem;
  std::vector<Message>& notes = curve.remarks.notes;
  const auto is_none = [](const CurvePoint& point) { return !point.result; };
  const auto none = std::find_if(curve.points.rbegin(), curve.points.rend(), is_none);
  if (none != curve.points.rend()) {
    notes.insert(notes.begin(),
                 message("no-mechanism-at-point", "At epsilon {} there is no mechanism: {}",
                         none->epsilon, none->reason_as_data));
  }
  if (problem.method == "optimal" && std::ranges::any_of(curve.points, [](const CurvePoint& point) {
        return point.result && point.result->status != Status::kOptimal;
      })) {
    notes.push_back(message(
        "point-only-feasible",
        "Where a point is only feasible, a design of its own searches for longer: it usually keeps "
        "a little more, but may keep less. For this very mechanism, add {} and {}.",
        option("epsilon"), option("save-mechanism")));
  }
  if (!traits_of(problem.criterion).bounds_each_output) {
    notes.push_back(message("bound-is-an-average",
                            "{} does not bound what one output reveals, so the chances are only "
                            "those of the mechanisms found.",
                            problem.criterion.name));
  }
  if (problem.access == Access::kObserved) {
    notes.push_back(message("reads-the-secret",
                            "These mechanisms read the secret, so someone who already knows a "
                            "person's true values learns more from them than the bound says."));
  }
  if (problem.confidence || problem.survey_weight) {
    notes.push_back(message("chances-are-of-rows",
                            "The chances are those of the rows. In the population they can move "
                            "further, up to the bound."));
  }
  if (!problem.keep.empty()) {
    notes.push_back(message("kept-columns-unbounded",
                            "Each bound is on what a released value adds to {}. What the kept "
                            "columns reveal by themselves is not bounded.",
                            listed(problem.keep)));
  }
  notes.push_back(message("one-release-only",
                          "Each bound is for {} and one released row. Release at one epsilon only.",
                          problem.confidence ? "the population" : "this table"));
  notes.push_back(message(
      "keep-curve-private",
      "Keep the chances and lifts private: as epsilon grows they become the extremes of P(S|y)."));
}

}  // namespace leakbound
