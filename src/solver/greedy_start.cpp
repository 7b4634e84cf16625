#include "solver/greedy_start.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/polytope/boxed_simplex.h"

namespace leakbound {
namespace {

bool is_safe(const Source& source, const Regions& regions, const Sparse& output) {
  const std::vector<double> lifts = lifts_of(source, output);
  // Under a bound on the mean, no output may be above it, or the start could be infeasible.
  return regions.accepted.is_per_output()
             ? regions.accepted.allows(lifts, source.secret_prior)
             : regions.aimed.divergence_of(lifts, source.secret_prior) <= regions.aimed.level;
}

// Adds what the greedy steps left over. Rounding errors gather there, so it may need diluting with
// a share of the whole table.
Mixture completed(const Source& source, const Regions& regions, Mixture mixture, Sparse rest) {
  if (rest.empty()) {
    return mixture;
  }
  const Sparse whole = to_sparse(source.mass);
  for (const double share : {0.0, 1e-6, 1e-4, 1e-2, 1.0}) {
    Sparse last = added(rest, scaled(whole, share));
    if (is_safe(source, regions, last)) {
      mixture.push_back(std::move(last));
      for (auto& output : mixture) {
        output = scaled(std::move(output), 1 / (1 + share));
      }
      return mixture;
    }
  }
  return {whole};
}

}  // namespace

// Whatever remains after removing outputs that are independent of the secret is itself
// independent of it, so the next step is always possible.
Mixture greedy_start(const Source& source, const Regions& regions, Budget& budget) {
  constexpr double kUsedUp = 1e-12;
  Source untargeted = source;
  untargeted.targets.clear();
  const Polytope polytope(untargeted, Region::point());
  BoxedSimplex simplex(polytope);
  std::vector<double> rest = source.mass;
  std::vector<double> cost(polytope.stride);
  std::vector<double> upper = polytope.upper;
  const auto price = [&](std::size_t x) {
    // Preferring the inputs with most mass left keeps the choice wide until the end.
    cost[x] = rest[x] > 0 ? -std::log(rest[x]) * polytope.input_scale[x] : 0;
    upper[x] = rest[x] > 0 ? polytope.upper[x] : 0;
  };
  for (std::size_t x = 0; x < source.inputs(); ++x) {
    price(x);
  }

  Mixture mixture;
  while (mixture.size() < source.inputs() && !budget.exhausted()) {
    simplex.minimise(cost, polytope.lower, upper, 1e3);
    budget.spend(simplex.take_work());
    Sparse posterior = simplex.solved() ? simplex.posterior() : Sparse{};
    std::erase_if(posterior, [&](const Entry& entry) { return rest[entry.index] == 0; });
    if (posterior.empty() || !is_safe(source, regions, posterior)) {
      break;
    }
    double weight = HUGE_VAL;
    for (const auto& [x, share] : posterior) {
      weight = std::min(weight, rest[x] / share);
    }
    for (const auto& [x, share] : posterior) {
      rest[x] -= weight * share;
      rest[x] = rest[x] > kUsedUp * source.mass[x] ? rest[x] : 0;
      price(x);
    }
    mixture.push_back(scaled(std::move(posterior), weight));
  }
  return completed(source, regions, std::move(mixture), to_sparse(rest));
}

}  // namespace leakbound
