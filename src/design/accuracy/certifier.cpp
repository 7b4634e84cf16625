#include "design/accuracy/certifier.h"

#include <algorithm>

#include "design/accuracy/loss.h"
#include "model/rounding.h"
#include "solver/assignment/repair.h"
#include "solver/assignment/splitting.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound {
namespace {

constexpr int kMostRepairRounds = 12;
constexpr double kRepairWork = 3e8;

}  // namespace

bool has_masses(const Mixture& mixture, const std::vector<double>& masses) {
  for (std::size_t v = 0; v < masses.size(); ++v) {
    if (std::abs(sum(mixture[v]) - masses[v]) > kDistributionTolerance) {
      return false;
    }
  }
  return true;
}

std::vector<double> useful_distribution(const NumberedCounts& numbered) {
  std::vector<double> masses(numbered.useful_values.size());
  for (std::size_t x = 0; x < numbered.source.inputs(); ++x) {
    masses[numbered.useful_of[x]] += numbered.source.mass[x];
  }
  return masses;
}

Certifier::Certifier(const Plan& plan, const MoveCosts& costs)
    : plan_(&plan),
      costs_(&costs),
      demands_{regions_of(plan.problem.criterion), plan.problem.keep_distribution
                                                       ? useful_distribution(plan.numbered)
                                                       : std::vector<double>{}},
      typical_cost_(leakbound::typical_cost(costs, plan.numbered.source.inputs())) {}

double Certifier::closed_gap() const {
  return kOptimalGap * std::max(typical_cost_, best_ ? loss_ : 0);
}

bool Certifier::check(const Mixture& mixture, std::vector<std::uint32_t>& failing) {
  failing.clear();
  std::vector<std::uint32_t> released;
  for (std::uint32_t v = 0; v < mixture.size(); ++v) {
    if (!mixture[v].empty()) {
      released.push_back(v);
    }
  }
  MechanismSpec spec = value_spec(plan_->problem, plan_->numbered, mixture);
  const Mixture rounded = rounded_mixture(spec, plan_->numbered, true);
  const double loss = expected_cost(*costs_, rounded);
  if (loss == kForbidden || !has_masses(rounded, demands_.output_mass) ||
      released.size() > plan_->problem.criterion.max_outputs.value_or(released.size())) {
    return false;
  }
  const Attempt checked = attempt(*plan_, std::move(spec));
  if (checked.mechanism && loss < loss_) {
    best_ = checked.mechanism;
    best_mixture_ = mixture;
    loss_ = loss;
  }
  for (const std::uint32_t output : checked.failing_outputs) {
    failing.push_back(released[output]);
  }
  return checked.mechanism.has_value();
}

bool Certifier::offer(const Mixture& mixture) {
  std::vector<std::uint32_t> failing;
  return check(mixture, failing);
}

void Certifier::offer_repaired(Mixture mixture, const std::optional<Mixture>& independent) {
  const Source& source = plan_->numbered.source;
  if (!place_exactly(source, mixture)) {
    return;
  }
  // A repair goes on after a request to stop, so that there is something to return.
  Control unstoppable;
  Budget budget(unstoppable, kRepairWork);
  Repair repair{source, demands_, *costs_, budget, 1e-4 * closed_gap()};
  const Region& accepted = demands_.regions.accepted;
  std::vector<std::uint32_t> failing;
  for (int round = 0; round < kMostRepairRounds; ++round, repair.boldness *= 3) {
    if (expected_cost(*costs_, mixture) >= loss_ || check(mixture, failing)) {
      return;
    }
    if (accepted.is_per_output()) {
      if (failing.empty() || !repair_outputs(repair, failing, mixture)) {
        return;
      }
      continue;
    }
    const double share = share_to_blend(source, accepted, mixture);
    if (!independent || share == 0) {
      return;
    }
    blend(mixture, *independent, std::min(share * repair.boldness, 1.0));
  }
}

}  // namespace leakbound
