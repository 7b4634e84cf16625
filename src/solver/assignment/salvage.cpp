#include "solver/assignment/salvage.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "solver/assignment/splitting.h"

namespace leakbound {
namespace {

// A smaller share is no more than the first-order method's noise.
constexpr double kLeastSalvagedShare = 1e-7;

class OneFreeOutput : public MoveCosts {
 public:
  [[nodiscard]] std::size_t outputs() const override { return 1; }
  [[nodiscard]] double of(Move /*move*/) const override { return 0; }
  void fill(std::uint32_t /*input*/, std::span<double> costs) const override { costs[0] = 0; }
};

bool fits(const Source& source, const Region& region, const Sparse& output) {
  return output.empty() || region.allows(lifts_of(source, output), source.secret_prior);
}

void trim_outputs(const Source& source, const Regions& regions, Mixture& mixture, Budget& budget) {
  std::vector<std::pair<double, std::size_t>> heaviest_first;
  heaviest_first.reserve(mixture.size());
  for (std::size_t v = 0; v < mixture.size(); ++v) {
    heaviest_first.emplace_back(-sum(mixture[v]), v);
  }
  std::sort(heaviest_first.begin(), heaviest_first.end());
  for (const auto& [mass, v] : heaviest_first) {
    if (!fits(source, regions.accepted, mixture[v])) {
      mixture[v] = budget.exhausted() ? Sparse{} : trimmed(source, regions, mixture[v], budget);
    }
  }
}

// What is left of each input when `kept` times the shares in `placed` are taken.
Sparse left_over(const Source& source, const std::vector<double>& placed, double kept) {
  std::vector<double> masses = source.mass;
  for (std::size_t x = 0; x < masses.size(); ++x) {
    const double share = 1 - kept * placed[x];
    masses[x] *= share > 1e-14 ? share : 0;
  }
  return to_sparse(masses);
}

}  // namespace

Sparse trimmed(const Source& source, const Regions& regions, const Sparse& output, Budget& budget) {
  const Source part = restricted(source, output);
  AssignmentProgram program(part, {regions}, Mixture(1), AssignmentProgram::Goal::kPlaceMost);
  const auto result = program.minimise(OneFreeOutput(), {.gap = 1e-3}, budget);
  if (!result.settled) {
    return {};
  }
  Sparse kept = result.settled->front();
  if (!fits(part, regions.accepted, kept)) {
    kept = program.refined_mixture(budget).front();
  }
  for (auto& [x, mass] : kept) {
    const Entry whole = output[x];
    mass = whole.value * mass / part.mass[x];
    x = whole.index;
  }
  return fits(source, regions.accepted, kept) ? kept : Sparse{};
}

Mixture salvaged(const Source& source, const Demands& demands, Mixture mixture,
                 const Mixture& independent, Budget& budget) {
  for (auto& output : mixture) {
    std::erase_if(output, [&](const Entry& entry) {
      return entry.value < kLeastSalvagedShare * source.mass[entry.index];
    });
  }
  // An input that has no place at all goes to the pool.
  std::ignore = place_exactly(source, mixture);
  const Region& region = demands.regions.accepted;
  if (region.is_per_output()) {
    trim_outputs(source, demands.regions, mixture, budget);
  }
  for (std::size_t v = 0; v < demands.output_mass.size(); ++v) {
    const double mass = sum(mixture[v]);
    if (mass > demands.output_mass[v]) {
      mixture[v] = scaled(std::move(mixture[v]), demands.output_mass[v] / mass);
    }
  }

  // With nothing kept the pool is the whole source, which fits any region.
  const std::vector<double> placed = placed_shares(source, mixture);
  double taken = 0;
  while (region.is_per_output() && taken < 1 &&
         !fits(source, region, left_over(source, placed, 1 - taken))) {
    taken = std::min(std::max(1.1 * taken, kLeastSalvagedShare), 1.0);
  }
  const Sparse pool = left_over(source, placed, 1 - taken);
  std::vector<double> shortfalls;
  for (std::size_t v = 0; v < mixture.size(); ++v) {
    mixture[v] = compacted(scaled(std::move(mixture[v]), 1 - taken));
    shortfalls.push_back(demands.output_mass.empty()
                             ? sum(independent[v])
                             : std::max(demands.output_mass[v] - sum(mixture[v]), 0.0));
  }
  if (pool.empty() || std::accumulate(shortfalls.begin(), shortfalls.end(), 0.0) == 0) {
    return mixture;
  }
  const Mixture parts = split_alike(source, pool, shortfalls);
  for (std::size_t v = 0; v < mixture.size(); ++v) {
    mixture[v] = added(std::move(mixture[v]), parts[v]);
  }
  return mixture;
}

}  // namespace leakbound
