#include "design/kept/kept.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "base/message.h"
#include "certify/strata.h"
#include "design/accuracy/accuracy.h"
#include "design/kept/joined_strata.h"
#include "design/kept/kept_exposure.h"
#include "design/kept/shared_budget.h"
#include "design/kept/subproblem.h"
#include "model/criterion_traits.h"

namespace leakbound {

struct KeptStrata {
  std::vector<Subproblem> all;
};

namespace {

/// When the bound is on the mean over the strata, one of them may spend what another saves.
bool can_share_budget(const Problem& problem) {
  return traits_of(problem.criterion).is_mean && problem.criterion.epsilon > 0 &&
         problem.method == "optimal" && !problem.survey_weight && !problem.confidence &&
         problem.loss.kind != LossKind::kCosts;
}

/// Whether the parts' own upper bounds make one for the whole.
bool is_separable(const Problem& problem) {
  const Criterion& criterion = problem.criterion;
  if (traits_of(criterion).takes_output_cap) {
    // The file caps the total of the outputs, which a part could use more of, unless its outputs
    // are its own values and it may release them all.
    return problem.utility == Utility::kAccuracy && !criterion.max_outputs;
  }
  return !traits_of(criterion).is_mean || criterion.epsilon == 0;
}

struct Solved {
  std::vector<KeptPart> parts;
  /// The most mean utility within the strata, when that is known.
  std::optional<double> most;
};

std::shared_ptr<KeptStrata> strata_of(const Plan& plan, DesignPart design_part) {
  const Problem& problem = plan.problem;
  if (problem.utility == Utility::kAccuracy) {
    // A cost table is checked against the whole table, since each stratum sees only part of it.
    least_possible_loss(problem, number_counts(plan.counts, problem));
  }
  std::map<Cells, Counts> split = split_counts(plan.counts, problem.keep);
  auto strata = std::make_shared<KeptStrata>();
  strata->all.reserve(split.size());
  for (auto& [kept, part] : split) {
    strata->all.emplace_back(plan, kept, std::move(part), split.size(), design_part);
  }
  return strata;
}

Solved solve_parts(const Plan& plan, std::vector<Subproblem>& strata) {
  const Problem& problem = plan.problem;
  for (Subproblem& stratum : strata) {
    stratum.restate(problem.criterion);
  }
  Solved solved;
  std::vector<double> budgets(strata.size(), problem.criterion.epsilon);
  const bool is_alone = strata.size() == 1;
  if (can_share_budget(problem) && !is_alone) {
    std::vector<BudgetPart> claims;
    claims.reserve(strata.size());
    for (Subproblem& stratum : strata) {
      claims.push_back({stratum.share_of(plan.counts), stratum.most_leakage(),
                        [&](double budget) { return stratum.yield_at(budget, plan.control); },
                        stratum.known_budgets()});
    }
    // A part with next to no budget may overrun it by the smallest exact bound.
    Allocation allocation =
        share_budget(claims, problem.criterion.epsilon, 2 * kSmallestExactBound);
    budgets = std::move(allocation.budgets);
    solved.most = allocation.most;
  }
  double most = 0;
  for (std::size_t k = 0; k < strata.size(); ++k) {
    const KeptPart& part =
        solved.parts.emplace_back(KeptPart{strata[k].kept(), strata[k].share_of(plan.counts),
                                           strata[k].design_at(budgets[k], plan.control)});
    strata[k].forget_below(budgets[k]);
    most += part.share * yield_of(part.design).most;
  }
  if (is_separable(problem) || is_alone) {
    solved.most = most;
  }
  return solved;
}

void add_bounds(const Plan& plan, const Solved& solved, Finding& found) {
  double achieved = 0;
  bool all_optimal = true;
  for (const KeptPart& part : solved.parts) {
    achieved += part.share * yield_of(part.design).achieved;
    all_optimal = all_optimal && part.design.status == Status::kOptimal;
  }
  found.most_bits = most_information_bits(plan.counts, plan.problem);
  if (plan.problem.utility == Utility::kAccuracy) {
    found.loss = -achieved;
    found.least_loss = std::max(-solved.most.value_or(0), 0.0);
  } else if (solved.most) {
    const double bits = found.mechanism.certificate().information_bits;
    found.most_bits = std::min(found.most_bits, bits + std::max(*solved.most - achieved, 0.0));
  }
  found.closed_gap = all_optimal && is_separable(plan.problem) ? HUGE_VAL : kOptimalGap;
  found.bound_source =
      solved.most ? "the limits within each kept value" : "all that the mechanism reads";
}

}  // namespace

Finding find_within_kept(const Plan& plan, DesignPart design_part) {
  const Problem& problem = plan.problem;
  if (!plan.trail.strata) {
    plan.trail.strata = strata_of(plan, design_part);
  }
  const Solved solved = solve_parts(plan, plan.trail.strata->all);
  MechanismSpec spec = joined_spec(problem, solved.parts);
  if (can_share_budget(problem)) {
    spec.criterion = problem.criterion;
  }
  Finding found{.mechanism = certify_for(plan, std::move(spec)),
                .remarks = {joined_remarks(problem, solved.parts, &Remarks::notes),
                            joined_remarks(problem, solved.parts, &Remarks::warnings)}};
  add_bounds(plan, solved, found);
  if (auto exposure = describe_kept_exposure(plan.counts, problem.secret, problem.keep)) {
    found.remarks.warnings.insert(found.remarks.warnings.begin(), std::move(*exposure));
    // Within such a stratum nothing is left to hide, which must not read as good news.
    std::erase_if(found.remarks.notes,
                  [](const Message& note) { return note.code == kConstantSecretCode; });
  }
  if (problem.utility == Utility::kAccuracy) {
    found.remarks.notes.push_back(
        message("values-within-kept",
                "Only values that occur with a row's kept cells are released beside them, and the "
                "search is over such mechanisms."));
  }
  if (traits_of(problem.criterion).takes_output_cap) {
    found.remarks.notes.push_back(message(
        "cap-within-kept",
        "The cap on outputs was applied within each kept value. The file records their total."));
  }
  return found;
}

}  // namespace leakbound
