#include "solver/search/halving.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/core/local_search.h"
#include "solver/core/maps.h"
#include "solver/polytope/boxed_simplex.h"

namespace leakbound {
namespace {

// The inputs that must stay together: with map structure, those of one target value.
std::vector<Sparse> units_of(const Source& block) {
  if (!has_map_structure(block)) {
    return identity_mixture(block);
  }
  std::vector<Sparse> units;
  for (const auto& inputs : inputs_by_target(block)) {
    units.emplace_back();
    for (const std::uint32_t x : inputs) {
      units.back().push_back({x, block.mass[x]});
    }
  }
  return units;
}

// The share of each unit that goes to the first half. Similar units are dealt alternately, and a
// linear program makes the least change that balances the secret; it splits about |S| of them.
std::optional<std::vector<double>> first_shares(const Source& units) {
  // A unit this heavy would tilt whichever half it joined, so it is shared equally.
  const double heavy = std::max(0.01, 3 / static_cast<double>(units.inputs()));
  const Polytope polytope(units, Region::point());
  std::vector<std::uint32_t> order(units.inputs());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return units.lifts[a] < units.lifts[b]; });
  std::vector<double> cost(polytope.stride);
  std::vector<double> lower = polytope.lower;
  std::vector<double> upper = polytope.upper;
  SearchRandom random(units.inputs());
  double side = 1;
  for (const std::uint32_t x : order) {
    const double half = units.mass[x] / polytope.input_scale[x];
    lower[x] = units.mass[x] > heavy ? half : 0;
    upper[x] = 2 * half - lower[x];
    side = -side;
    cost[x] = side * (0.5 + random.uniform()) * polytope.input_scale[x];
  }
  BoxedSimplex simplex(polytope);
  simplex.minimise(cost, lower, upper, 1e3);
  if (!simplex.solved()) {
    return std::nullopt;
  }
  simplex.refine();
  std::vector<double> shares;
  for (std::size_t x = 0; x < units.inputs(); ++x) {
    const double share = simplex.point()[x] / (lower[x] + upper[x]);
    shares.push_back(std::abs(share - 0.5) < 0.5 - 1e-13 ? share : share > 0.5 ? 1 : 0);
  }
  return shares;
}

}  // namespace

std::optional<std::array<Sparse, 2>> halve(const Source& source, const Sparse& part) {
  const Source block = restricted(source, part);
  const std::vector<Sparse> units = units_of(block);
  Source merged;
  merged.secret_prior = source.secret_prior;
  for (const Sparse& unit : units) {
    merged.mass.push_back(sum(unit));
    merged.lifts.push_back(to_sparse(lifts_of(block, unit)));
  }
  const auto shares = first_shares(merged);
  if (!shares) {
    return std::nullopt;
  }
  std::array<Sparse, 2> halves;
  for (std::size_t k = 0; k < units.size(); ++k) {
    for (const Entry& member : units[k]) {
      const auto [x, mass] = part[member.index];
      halves[0].push_back({x, mass * (*shares)[k]});
      halves[1].push_back({x, mass * (1 - (*shares)[k])});
    }
  }
  for (Sparse& half : halves) {
    half = compacted(std::move(half));
    if (half.size() * 5 > part.size() * 4) {
      return std::nullopt;
    }
  }
  return halves;
}

}  // namespace leakbound
