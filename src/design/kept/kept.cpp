#include "design/kept/kept.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "base/message.h"
#include "certify/strata.h"
#include "design/accuracy/accuracy.h"
#include "design/core/finish.h"
#include "design/designer.h"
#include "design/kept/joined_strata.h"
#include "design/kept/kept_exposure.h"
#include "design/kept/shared_budget.h"
#include "design/kept/subproblem.h"

namespace leakbound {

struct KeptStrata {
  std::vector<Subproblem> all;
};

namespace {

/// "mi" bounds the mean over the strata, so one of them may spend what another saves.
bool can_share_budget(const Problem& problem) {
  return problem.criterion.name == "mi" && problem.criterion.epsilon > 0 &&
         problem.method == "optimal" && !problem.survey_weight && !problem.confidence &&
         problem.loss.kind != LossKind::kCosts;
}

/// Whether the parts' own upper bounds make one for the whole.
bool is_separable(const Problem& problem) {
  const Criterion& criterion = problem.criterion;
  if (criterion.name == "weighted-l1") {
    // The file caps the total of the outputs, which a part could use more of, unless its outputs
    // are its own values and it may release them all.
    return problem.utility == Utility::kAccuracy && !criterion.max_outputs;
  }
  return criterion.name != "mi" || criterion.epsilon == 0;
}

struct Solved {
  std::vector<KeptPart> parts;
  /// The most mean utility within the strata, when that is known.
  std::optional<double> most;
};

std::shared_ptr<KeptStrata> strata_of(const Counts& counts, const Problem& problem,
                                      const Trail* first) {
  if (problem.utility == Utility::kAccuracy) {
    // A cost table is checked against the whole table, since each stratum sees only part of it.
    least_possible_loss(problem, number_counts(counts, problem));
  }
  std::map<Cells, Counts> split = split_counts(counts, problem.keep);
  auto strata = std::make_shared<KeptStrata>();
  strata->all.reserve(split.size());
  for (auto& [kept, part] : split) {
    strata->all.emplace_back(problem, kept, std::move(part), split.size(), first);
  }
  return strata;
}

Solved solve_parts(const Counts& counts, const Problem& problem, std::vector<Subproblem>& strata,
                   Control& control) {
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
      claims.push_back({stratum.share_of(counts), stratum.most_leakage(),
                        [&](double budget) { return stratum.yield_at(budget, control); },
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
    const KeptPart& part = solved.parts.emplace_back(KeptPart{
        strata[k].kept(), strata[k].share_of(counts), strata[k].design_at(budgets[k], control)});
    strata[k].forget_below(budgets[k]);
    most += part.share * yield_of(part.design).most;
  }
  if (is_separable(problem) || is_alone) {
    solved.most = most;
  }
  return solved;
}

void bound_utility(const Counts& counts, const Problem& problem, const Solved& solved,
                   Design& design) {
  double achieved = 0;
  bool all_optimal = true;
  for (const KeptPart& part : solved.parts) {
    achieved += part.share * yield_of(part.design).achieved;
    all_optimal = all_optimal && part.design.status == Status::kOptimal;
  }
  const double bits = design.mechanism.certificate().information_bits;
  design.upper_bound_bits = std::max(most_information_bits(counts, problem), bits);
  double gap = 0;
  if (problem.utility == Utility::kAccuracy) {
    design.loss = -achieved;
    design.loss_lower_bound = std::clamp(-solved.most.value_or(0), 0.0, *design.loss);
    gap = *design.loss - *design.loss_lower_bound;
  } else {
    if (solved.most) {
      design.upper_bound_bits =
          std::min(design.upper_bound_bits, bits + std::max(*solved.most - achieved, 0.0));
    }
    gap = design.upper_bound_bits - bits;
  }
  const bool is_closed = gap <= kOptimalGap || (all_optimal && is_separable(problem));
  design.status = is_closed ? Status::kOptimal : Status::kFeasible;
  design.bound_source =
      solved.most ? "the limits within each kept value" : "all that the mechanism reads";
}

}  // namespace

Design design_within_kept(const Counts& counts, const Problem& problem, Control& control,
                          Trail* trail) {
  std::shared_ptr<KeptStrata> own;
  std::shared_ptr<KeptStrata>& strata = trail != nullptr ? trail->strata : own;
  if (!strata) {
    strata = strata_of(counts, problem, trail);
  }
  const Solved solved = solve_parts(counts, problem, strata->all, control);
  MechanismSpec spec = joined_spec(problem, solved.parts);
  if (can_share_budget(problem)) {
    spec.criterion = problem.criterion;
  }
  Design design{.mechanism = Mechanism::certify(counts, std::move(spec)),
                .cut_short = control.was_stopped(),
                .remarks = {joined_remarks(problem, solved.parts, &Remarks::notes),
                            joined_remarks(problem, solved.parts, &Remarks::warnings)}};
  bound_utility(counts, problem, solved, design);
  if (auto exposure = describe_kept_exposure(counts, problem.secret, problem.keep)) {
    design.remarks.warnings.insert(design.remarks.warnings.begin(), std::move(*exposure));
    // Within such a stratum nothing is left to hide, which must not read as good news.
    std::erase_if(design.remarks.notes,
                  [](const Message& note) { return note.code == kConstantSecretCode; });
  }
  if (problem.utility == Utility::kAccuracy) {
    design.remarks.notes.push_back(
        message("values-within-kept",
                "Only values that occur with a row's kept cells are released beside them, and the "
                "search is over such mechanisms."));
  }
  if (problem.criterion.name == "weighted-l1") {
    design.remarks.notes.push_back(message(
        "cap-within-kept",
        "The cap on outputs was applied within each kept value. The file records their total."));
  }
  return design;
}

}  // namespace leakbound
