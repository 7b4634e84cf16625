#include "design/accuracy/certifier.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "design/accuracy/loss.h"
#include "leakbound/error.h"
#include "model/rounding.h"
#include "solver/assignment/pricing.h"
#include "solver/assignment/repair.h"
#include "solver/assignment/shares.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound {
namespace {

constexpr int kMostRepairRounds = 12;
constexpr double kRepairWork = 3e8;

// The mixture that the integer weights of a value_spec stand for.
Mixture rounded_mixture(const Source& source, const MechanismSpec& spec,
                        const std::vector<std::uint32_t>& released, std::size_t values) {
  Mixture mixture(values);
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    const KernelRow& row = spec.kernel[x];
    for (std::size_t i = 0; i < row.outputs.size(); ++i) {
      const double share =
          static_cast<double>(row.weights[i]) / static_cast<double>(kKernelDenominator);
      mixture[released[row.outputs[i]]].push_back({x, source.mass[x] * share});
    }
  }
  return mixture;
}

bool has_masses(const Mixture& mixture, const std::vector<double>& masses) {
  for (std::size_t v = 0; v < masses.size(); ++v) {
    if (std::abs(sum(mixture[v]) - masses[v]) > kDistributionTolerance) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::vector<double> useful_distribution(const NumberedCounts& numbered) {
  std::vector<double> masses(numbered.useful_values.size());
  for (std::size_t x = 0; x < numbered.source.inputs(); ++x) {
    masses[numbered.useful_of[x]] += numbered.source.mass[x];
  }
  return masses;
}

Certifier::Certifier(const Counts& counts, const Problem& problem, const NumberedCounts& numbered,
                     const MoveCosts& costs)
    : counts_(&counts),
      problem_(&problem),
      numbered_(&numbered),
      costs_(&costs),
      demands_{regions_of(problem.criterion),
               problem.keep_distribution ? useful_distribution(numbered) : std::vector<double>{}},
      typical_cost_(leakbound::typical_cost(costs, numbered.source.inputs())) {}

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
  const MechanismSpec spec = value_spec(*problem_, *numbered_, mixture);
  const Mixture rounded = rounded_mixture(numbered_->source, spec, released, mixture.size());
  const double loss = expected_cost(*costs_, rounded);
  if (loss == kForbidden || !has_masses(rounded, demands_.output_mass) ||
      released.size() > problem_->criterion.max_outputs.value_or(released.size())) {
    return false;
  }
  try {
    Mechanism mechanism = Mechanism::certify(*counts_, spec);
    if (loss < loss_) {
      best_ = std::move(mechanism);
      best_mixture_ = mixture;
      loss_ = loss;
    }
    return true;
  } catch (const BoundError&) {
    for (const std::uint32_t output : audit(*counts_, spec).failing_outputs) {
      failing.push_back(released[output]);
    }
    return false;
  }
}

bool Certifier::offer(const Mixture& mixture) {
  std::vector<std::uint32_t> failing;
  return check(mixture, failing);
}

void Certifier::offer_repaired(Mixture mixture, const std::optional<Mixture>& independent) {
  const Source& source = numbered_->source;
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
