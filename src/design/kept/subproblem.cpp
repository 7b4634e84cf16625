#include "design/kept/subproblem.h"

#include <fmt/core.h>

#include <iterator>
#include <set>
#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "certify/population.h"
#include "certify/strata.h"
#include "design/core/conflicting_demands.h"
#include "design/designer.h"
#include "leakbound/error.h"

namespace leakbound {

Yield yield_of(const Design& design) {
  if (design.loss) {
    return {-*design.loss, -design.loss_lower_bound.value_or(0)};
  }
  return {design.mechanism.certificate().information_bits, design.upper_bound_bits};
}

Subproblem::Subproblem(const Problem& whole, Cells kept, Counts counts, std::size_t strata,
                       const Trail* first)
    : keep_(whole.keep),
      kept_(std::move(kept)),
      counts_(std::move(counts)),
      problem_(whole),
      first_(first != nullptr ? std::optional(*first) : std::nullopt) {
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

Design Subproblem::solve(double epsilon, Control& control) {
  problem_.criterion.epsilon = epsilon;
  if (!first_) {
    return design_coded(counts_, problem_, control);
  }
  const auto above = trails_.upper_bound(epsilon);
  Trail trail = above == trails_.begin() ? *first_ : std::prev(above)->second;
  Design design = design_coded(counts_, problem_, control, &trail);
  trails_[epsilon] = std::move(trail);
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
