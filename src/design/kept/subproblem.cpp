#include "design/kept/subproblem.h"

#include <iterator>

#include "base/text.h"
#include "certify/population.h"
#include "certify/strata.h"

namespace leakbound {
namespace {

/// Each halves the spacing of the probes around every part's budget.
constexpr int kRefinements = 4;
constexpr int kResumedRefinements = 1;

using Probes = std::map<double, Yield>;

struct Step {
  std::size_t part;
  double to;
  double slope;
};

/// The edges of the concave hull of what was achieved.
void add_hull(std::size_t part, const Probes& probes, std::vector<Step>& steps) {
  for (auto from = probes.begin(); std::next(from) != probes.end();) {
    auto best = from;
    double steepest = -HUGE_VAL;
    for (auto to = std::next(from); to != probes.end(); ++to) {
      const double slope =
          (to->second.achieved - from->second.achieved) / (to->first - from->first);
      if (slope > steepest) {
        steepest = slope;
        best = to;
      }
    }
    steps.push_back({part, best->first, steepest});
    from = best;
  }
}

/// The most that yield − price · budget can be. Between two probes a concave function lies below
/// the chords on either side, extended.
double most_surplus(const Probes& probes, double price) {
  const std::vector<std::pair<double, Yield>> points(probes.begin(), probes.end());
  double most = points[0].second.most;
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    const auto& [left, at_left] = points[i];
    const auto& [right, at_right] = points[i + 1];
    const double width = right - left;
    double least_slope = 0;
    for (std::size_t j = i + 2; j < points.size(); ++j) {
      least_slope = std::max(
          least_slope, (points[j].second.achieved - at_right.most) / (points[j].first - right));
    }
    double here = at_right.most - price * right + width * std::max(price - least_slope, 0.0);
    for (std::size_t j = 0; j < i; ++j) {
      const double most_slope =
          (at_left.most - points[j].second.achieved) / (left - points[j].first);
      here =
          std::min(here, at_left.most - price * left + width * std::max(most_slope - price, 0.0));
    }
    most = std::max(most, here);
  }
  return most;
}

class Sharer {
 public:
  explicit Sharer(const std::vector<BudgetPart>& parts) : parts_(parts), probes_(parts.size()) {}

  double achieved(std::size_t part, double budget) {
    auto found = probes_[part].find(budget);
    if (found == probes_[part].end()) {
      found = probes_[part].emplace(budget, parts_[part].yield(budget)).first;
    }
    return found->second.achieved;
  }

  double achieved(const std::vector<double>& budgets) {
    double mean = 0;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      mean += parts_[part].share * achieved(part, budgets[part]);
    }
    return mean;
  }

  /// Spends on the steepest steps first.
  std::vector<double> allocate(double left) {
    std::vector<Step> steps;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      add_hull(part, probes_[part], steps);
    }
    std::ranges::stable_sort(steps, std::greater{}, &Step::slope);
    std::vector<double> budgets(parts_.size());
    price_ = 0;
    for (const Step& step : steps) {
      const double share = parts_[step.part].share;
      const double cost = share * (step.to - budgets[step.part]);
      if (cost > left) {
        budgets[step.part] += left / share;
        price_ = std::max(step.slope, 0.0);
        break;
      }
      budgets[step.part] = step.to;
      left -= cost;
    }
    return budgets;
  }

  void probe_around(std::size_t part, double budget) {
    const Probes& probes = probes_[part];
    // A probe that all but coincides with the budget is no neighbour.
    const auto first_near = probes.lower_bound(budget * (1 - 1e-4));
    const auto next = probes.upper_bound(budget * (1 + 1e-4));
    const double below = first_near == probes.begin() ? budget : std::prev(first_near)->first;
    const double above = next == probes.end() ? budget : next->first;
    achieved(part, (below + budget) / 2);
    achieved(part, (budget + above) / 2);
  }

  /// Weak duality, at the price of the last allocation.
  [[nodiscard]] double most(double mean) const {
    double bound = price_ * mean;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      bound += parts_[part].share * most_surplus(probes_[part], price_);
    }
    return bound;
  }

 private:
  const std::vector<BudgetPart>& parts_;
  std::vector<Probes> probes_;
  double price_ = 0;
};

}  // namespace

Allocation share_budget(const std::vector<BudgetPart>& parts, double mean, double reserve) {
  Sharer sharer(parts);
  int refinements = kRefinements;
  std::vector<double> even;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    even.push_back(std::min(mean, parts[part].useful_budget));
    for (const double budget : parts[part].known) {
      sharer.achieved(part, budget);
      refinements = kResumedRefinements;
    }
    sharer.achieved(part, 0);
    sharer.achieved(part, even.back());
    sharer.achieved(part, parts[part].useful_budget);
  }
  const double spendable = std::max(mean - reserve, 0.0);
  std::vector<double> budgets = sharer.allocate(spendable);
  for (int round = 0; round < refinements; ++round) {
    for (std::size_t part = 0; part < parts.size(); ++part) {
      sharer.probe_around(part, budgets[part]);
    }
    budgets = sharer.allocate(spendable);
  }
  const bool gains = sharer.achieved(budgets) > sharer.achieved(even);
  return {gains ? budgets : even, sharer.most(mean)};
}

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
