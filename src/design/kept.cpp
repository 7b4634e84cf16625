#include "design/kept.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "certify/population.h"
#include "certify/strata.h"
#include "design/accuracy.h"
#include "design/conflicting_demands.h"
#include "design/designer.h"
#include "design/joined_strata.h"
#include "design/kept_exposure.h"
#include "design/remarks.h"
#include "design/shared_budget.h"
#include "leakbound/error.h"

namespace leakbound {

namespace {

/// As a utility, so that more is better.
Yield yield_of(const Design& design) {
  if (design.loss) {
    return {-*design.loss, -design.loss_lower_bound.value_or(0)};
  }
  return {design.mechanism.certificate().information_bits, design.upper_bound_bits};
}

/// The problem for the rows that share their kept cells. It remembers its designs.
class Subproblem {
 public:
  Subproblem(const Problem& whole, Cells kept, Counts counts, std::size_t strata)
      : keep_(whole.keep), kept_(std::move(kept)), counts_(std::move(counts)), problem_(whole) {
    problem_.keep.clear();
    if (whole.confidence) {
      problem_.confidence = confidence_per_stratum(*whole.confidence, strata);
    }
    if (whole.survey_weight && is_weightless(counts_, *whole.survey_weight)) {
      problem_.survey_weight.reset();
    }
    std::set<Cells> values;
    for (const auto& [cells, weight] : counts_.select(whole.useful)) {
      values.insert(cells);
    }
    std::erase_if(problem_.loss.costs, [&](const auto& cost) {
      return !values.contains(cost.first.first) || !values.contains(cost.first.second);
    });
  }

  const Design& design_at(double epsilon, Control& control) {
    if (const auto found = designs_.find(epsilon); found != designs_.end()) {
      return found->second;
    }
    problem_.criterion.epsilon = epsilon;
    const auto in_context = [&](const InputError& error) {
      return fmt::format("where {} is {}: {}", describe_cells(keep_), describe_cells(kept_),
                         error.what());
    };
    try {
      return designs_.emplace(epsilon, design_coded(counts_, problem_, control)).first->second;
    } catch (const ConflictingDemands& error) {
      throw ConflictingDemands(in_context(error));
    } catch (const InputError& error) {
      throw InputError(in_context(error));
    }
  }

  /// I(S;U) in bits can be no more than this.
  [[nodiscard]] double most_leakage() const {
    const Inspection raw = inspect(counts_, problem_.secret, problem_.useful);
    const bool may_need_more = problem_.access == Access::kObserved && !problem_.target.empty();
    return (may_need_more ? raw.secret_bits : raw.disclosure.leakage.at("mi")) +
           kSmallestExactBound;
  }

  [[nodiscard]] const Cells& kept() const { return kept_; }
  [[nodiscard]] double share_of(const Counts& whole) const {
    return counts_.total().to_double() / whole.total().to_double();
  }

 private:
  Columns keep_;
  Cells kept_;
  Counts counts_;
  Problem problem_;
  std::map<double, Design> designs_;
};

/// "mi" bounds the mean over the strata, so one of them may spend what another saves.
bool can_share_budget(const Problem& problem) {
  return problem.criterion.name == "mi" && problem.criterion.epsilon > 0 &&
         problem.method == "optimal" && !problem.survey_weight && !problem.confidence &&
         problem.loss.kind != LossKind::kCosts;
}

/// Whether the parts' own upper bounds make one for the whole.
bool is_separable(const Criterion& criterion) {
  return criterion.name != "weighted-l1" && (criterion.name != "mi" || criterion.epsilon == 0);
}

struct Solved {
  std::vector<KeptPart> parts;
  /// The most mean utility within the strata, when that is known.
  std::optional<double> most;
};

Solved solve_parts(const Counts& counts, const Problem& problem, Control& control) {
  std::map<Cells, Counts> split = split_counts(counts, problem.keep);
  std::vector<Subproblem> strata;
  strata.reserve(split.size());
  for (auto& [kept, part] : split) {
    strata.emplace_back(problem, kept, std::move(part), split.size());
  }

  Solved solved;
  std::vector<double> budgets(strata.size(), problem.criterion.epsilon);
  const bool is_alone = strata.size() == 1;
  if (can_share_budget(problem) && !is_alone) {
    std::vector<BudgetPart> claims;
    claims.reserve(strata.size());
    for (Subproblem& stratum : strata) {
      claims.push_back({stratum.share_of(counts), stratum.most_leakage(), [&](double budget) {
                          return yield_of(stratum.design_at(budget, control));
                        }});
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
    most += part.share * yield_of(part.design).most;
  }
  if (is_separable(problem.criterion) || is_alone) {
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
  const bool is_closed = gap <= kOptimalGap || (all_optimal && is_separable(problem.criterion));
  design.status = is_closed ? Status::kOptimal : Status::kFeasible;
  design.bound_source =
      solved.most ? "the limits within each kept value" : "all that the mechanism reads";
}

}  // namespace

Design design_within_kept(const Counts& counts, const Problem& problem, Control& control) {
  if (problem.utility == Utility::kAccuracy) {
    // A cost table is checked against the whole table, since each stratum sees only part of it.
    least_possible_loss(problem, encode(counts, problem));
  }
  const Solved solved = solve_parts(counts, problem, control);
  MechanismSpec spec = joined_spec(problem, solved.parts);
  if (can_share_budget(problem)) {
    spec.criterion = problem.criterion;
  }
  Design design{.mechanism = Mechanism::certify(counts, std::move(spec)),
                .cut_short = control.was_stopped(),
                .notes = joined_remarks(problem, solved.parts, &Design::notes),
                .warnings = joined_remarks(problem, solved.parts, &Design::warnings)};
  bound_utility(counts, problem, solved, design);
  if (auto exposure = describe_kept_exposure(counts, problem.secret, problem.keep)) {
    design.warnings.insert(design.warnings.begin(), std::move(*exposure));
    // Within such a stratum nothing is left to hide, which must not read as good news.
    std::erase_if(design.notes,
                  [](const std::string& note) { return note.ends_with(kConstantSecretNote); });
  }
  if (problem.utility == Utility::kAccuracy) {
    design.notes.emplace_back(
        "Only values that occur with a row's kept cells are released beside them, and the search "
        "is over such mechanisms.");
  }
  if (problem.criterion.name == "weighted-l1") {
    design.notes.emplace_back(
        "The cap on outputs was applied within each kept value. The file records their total.");
  }
  return design;
}

}  // namespace leakbound
