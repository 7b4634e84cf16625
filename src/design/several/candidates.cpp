#include "design/several/candidates.h"

#include <algorithm>
#include <numeric>

#include "design/accuracy/certifier.h"
#include "design/information/groups.h"
#include "model/criterion_traits.h"
#include "model/rounding.h"
#include "solver/assignment/pricing.h"
#include "solver/core/mending.h"
#include "solver/several/few_outputs.h"

namespace leakbound {
namespace {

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

double cost_as(const MoveCosts& costs, const Sparse& masses, std::uint32_t value) {
  double cost = 0;
  for (const auto& [x, mass] : masses) {
    cost += mass * costs.of({x, value});
  }
  return cost;
}

Mixture with_values_merged(Mixture mixture, const MoveCosts& costs, std::size_t cap) {
  std::vector<std::uint32_t> values(mixture.size());
  std::iota(values.begin(), values.end(), 0);
  std::ranges::stable_sort(values, std::greater(),
                           [&](std::uint32_t value) { return sum(mixture[value]); });
  for (std::size_t rank = cap; rank < values.size() && !mixture[values[rank]].empty(); ++rank) {
    const Sparse masses = std::exchange(mixture[values[rank]], {});
    Sparse& partner =
        mixture[std::ranges::min(std::span(values).first(cap), {}, [&](std::uint32_t value) {
          return cost_as(costs, masses, value);
        })];
    partner = added(std::move(partner), masses);
  }
  return mixture;
}

std::optional<MechanismSpec> Candidates::spec_of(const Mixture& mixture) const {
  const Problem& problem = plan_.problem;
  const NumberedCounts& numbered = plan_.numbered;
  if (costs_ == nullptr) {
    const Mixture groups = in_group_order(mixture, !traits_of(problem.criterion).needs_output_cap);
    return problem.as_values ? value_spec(problem, numbered, drawn_values(numbered, groups))
                             : group_spec(problem, numbered, groups);
  }
  MechanismSpec spec = value_spec(problem, numbered, mixture);
  const Mixture rounded = rounded_mixture(spec, numbered, true);
  if (expected_cost(*costs_, rounded) == kForbidden ||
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
  if (mechanism) {
    offer_certified(*mechanism);
  }
  return mechanism.has_value();
}

void Candidates::offer_certified(Mechanism mechanism) {
  const double cost =
      costs_ != nullptr
          ? expected_cost(*costs_, rounded_mixture(mechanism.spec(), plan_.numbered, true))
          : -mechanism.certificate().information_bits;
  if (cost < cost_) {
    best_ = std::move(mechanism);
    cost_ = cost;
  }
}

void Candidates::offer_repaired(Mixture mixture) {
  const Source& source = plan_.numbered.source;
  if (const std::optional<std::size_t> cap = plan_.problem.criterion.max_outputs) {
    mixture = costs_ != nullptr ? with_values_merged(std::move(mixture), *costs_, *cap)
                                : merged_down(source, std::move(mixture), *cap);
  }
  if (offer(mixture)) {
    return;
  }
  for (const double amount : {1e-10, 1e-8, 1e-6, 1e-4, 1e-2, 0.1, 1.0}) {
    const Mixture merged = with_light_outputs_merged(
        mixture, plan_.problem.keep_distribution ? kDistributionTolerance / 10 : amount);
    if (offer(merged) ||
        (has_room_for_noise(merged, source) && offer(diluted(source, merged, amount, true)))) {
      return;
    }
  }
}

void Candidates::offer_diluted(const Mixture& mixture) {
  constexpr int kHalvings = 12;
  const Source& source = plan_.numbered.source;
  if (!has_room_for_noise(mixture, source)) {
    return;
  }
  double enough = 1;
  double too_little = 0;
  // The criteria are convex in the kernel, so the shares that pass form an interval.
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double share = (enough + too_little) / 2;
    const std::optional<MechanismSpec> spec = spec_of(diluted(source, mixture, share, true));
    (spec && audit(plan_.counts, *spec).holds ? enough : too_little) = share;
  }
  offer(diluted(source, mixture, enough, true));
}

}  // namespace leakbound
