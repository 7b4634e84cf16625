#include "design/population/candidates.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "design/accuracy/certifier.h"
#include "design/information/groups.h"
#include "model/rounding.h"
#include "solver/assignment/pricing.h"

namespace leakbound::population {
namespace {

// This share of the time the output is drawn whatever the input. Each stays as frequent as it was.
Mixture with_noise(Mixture mixture, const Source& source, double share) {
  const Sparse whole = to_sparse(source.mass);
  for (Sparse& output : mixture) {
    const Sparse noise = scaled(whole, share * sum(output));
    output = added(scaled(std::move(output), 1 - share), noise);
  }
  return mixture;
}

// Noise gives every output every input.
bool has_room_for_noise(const Mixture& mixture, const Source& source) {
  constexpr std::size_t kMostEntries = 5'000'000;
  return mixture.size() * source.inputs() <= kMostEntries;
}

// Rounding moves the lifts of a light output most, and those of the heaviest least.
Mixture with_light_outputs_merged(Mixture mixture, double least_mass) {
  Sparse& heaviest = *std::ranges::max_element(mixture, {}, sum);
  for (Sparse& output : mixture) {
    if (&output != &heaviest && !output.empty() && sum(output) < least_mass) {
      heaviest = added(std::move(heaviest), std::exchange(output, {}));
    }
  }
  return mixture;
}

}  // namespace

std::optional<MechanismSpec> Candidates::spec_of(const Mixture& mixture) const {
  const Problem& problem = setting_.problem;
  const NumberedCounts& numbered = setting_.numbered;
  if (setting_.costs == nullptr) {
    const Mixture groups = in_group_order(mixture, !problem.criterion.max_outputs);
    return problem.as_values ? value_spec(problem, numbered, drawn_values(numbered, groups))
                             : group_spec(problem, numbered, groups);
  }
  MechanismSpec spec = value_spec(problem, numbered, mixture);
  const Mixture rounded = rounded_mixture(spec, numbered, true);
  if (expected_cost(*setting_.costs, rounded) == kForbidden ||
      (problem.keep_distribution && !has_masses(rounded, useful_distribution(numbered)))) {
    return std::nullopt;
  }
  return spec;
}

bool Candidates::offer(const Mixture& mixture) {
  std::optional<MechanismSpec> spec = spec_of(mixture);
  if (!spec) {
    return false;
  }
  std::optional<Mechanism> mechanism = attempt(plan_, std::move(*spec)).mechanism;
  if (!mechanism) {
    return false;
  }
  const double cost =
      setting_.costs != nullptr
          ? expected_cost(*setting_.costs, rounded_mixture(mechanism->spec(), plan_.numbered, true))
          : -mechanism->certificate().information_bits;
  if (cost < cost_) {
    best_ = std::move(mechanism);
    cost_ = cost;
  }
  return true;
}

void Candidates::offer_repaired(const Mixture& mixture) {
  if (offer(mixture)) {
    return;
  }
  const Source& source = setting_.numbered.source;
  for (const double amount : {1e-10, 1e-8, 1e-6, 1e-4, 1e-2, 0.1, 1.0}) {
    const Mixture merged = with_light_outputs_merged(
        mixture, setting_.problem.keep_distribution ? kDistributionTolerance / 10 : amount);
    if (offer(merged) ||
        (has_room_for_noise(merged, source) && offer(with_noise(merged, source, amount)))) {
      return;
    }
  }
}

void Candidates::offer_diluted(const Mixture& mixture) {
  constexpr int kHalvings = 12;
  const Source& source = setting_.numbered.source;
  if (!has_room_for_noise(mixture, source)) {
    return;
  }
  double enough = 1;
  double too_little = 0;
  // The criteria are convex in the kernel, so the shares that pass form an interval.
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double share = (enough + too_little) / 2;
    const std::optional<MechanismSpec> spec = spec_of(with_noise(mixture, source, share));
    (spec && audit(plan_.counts, *spec).holds ? enough : too_little) = share;
  }
  offer(with_noise(mixture, source, enough));
}

}  // namespace leakbound::population
