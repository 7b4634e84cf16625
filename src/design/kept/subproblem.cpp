#include "design/kept/subproblem.h"

#include <iterator>
#include <set>
#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "certify/population.h"
#include "certify/strata.h"
#include "design/core/finish.h"
#include "leakbound/error.h"

namespace leakbound {

Subproblem::Subproblem(const Plan& whole, Cells kept, Counts counts, std::size_t strata,
                       DesignPart design_part)
    : keep_(whole.problem.keep),
      kept_(std::move(kept)),
      counts_(std::move(counts)),
      problem_(whole.problem),
      design_part_(design_part),
      first_(whole.trail) {
  problem_.keep.clear();
  if (problem_.confidence) {
    problem_.confidence = confidence_per_stratum(*problem_.confidence, strata);
  }
  if (problem_.survey_weight && is_weightless(counts_, *problem_.survey_weight)) {
    problem_.survey_weight.reset();
  }
  std::set<Cells> values;
  for (const auto& [cells, weight] : counts_.select(problem_.useful)) {
    values.insert(cells);
  }
  std::erase_if(problem_.loss.costs, [&](const auto& cost) {
    return !values.contains(cost.first.first) || !values.contains(cost.first.second);
  });
}

Design Subproblem::solve(double epsilon, Control& control) {
  problem_.criterion.epsilon = epsilon;
  const auto above = trails_.upper_bound(epsilon);
  Trail trail = above == trails_.begin() ? first_ : std::prev(above)->second;
  Design design = design_part_(prepare(counts_, problem_), problem_, control, &trail);
  if (trail.is_series) {
    trails_[epsilon] = std::move(trail);
  }
  return design;
}

const Design& Subproblem::design_at(double epsilon, Control& control) {
  if (const auto found = designs_.find(epsilon); found != designs_.end()) {
    return found->second;
  }
  const auto in_context = [&](const InputError& error) {
    return compose("where {} is {}: {}", describe_cells(keep_), describe_cells(kept_),
                   error.message());
  };
  try {
    return designs_.emplace(epsilon, solve(epsilon, control)).first->second;
  } catch (const ConflictingDemands& error) {
    throw ConflictingDemands(in_context(error));
  } catch (const InputError& error) {
    throw InputError(in_context(error));
  }
}

Yield Subproblem::yield_at(double epsilon, Control& control) {
  const auto found = yields_.find(epsilon);
  return found != yields_.end()
             ? found->second
             : yields_.emplace(epsilon, yield_of(design_at(epsilon, control))).first->second;
}

std::vector<double> Subproblem::known_budgets() const {
  std::vector<double> budgets;
  budgets.reserve(yields_.size());
  for (const auto& [budget, yield] : yields_) {
    budgets.push_back(budget);
  }
  return budgets;
}

void Subproblem::forget_below(double epsilon) {
  designs_.erase(designs_.begin(), designs_.lower_bound(epsilon));
  trails_.erase(trails_.begin(), trails_.lower_bound(epsilon));
}

double Subproblem::most_leakage() const {
  const Inspection raw = inspect(counts_, problem_.secret, problem_.useful);
  const bool may_need_more = problem_.access == Access::kObserved && !problem_.target.empty();
  return (may_need_more ? raw.secret_bits : raw.disclosure.leakage.at("mi")) + kSmallestExactBound;
}

}  // namespace leakbound
