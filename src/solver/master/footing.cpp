#include "solver/master/footing.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/polytope/boxed_simplex.h"
#include "solver/pricers/polish.h"

namespace leakbound {
namespace {

// The slope of H(T|u) toward input x, up to a constant, where the output has these `targets`.
double entropy_slope(const Source& source, const Sparse& targets, Entry input) {
  if (!source.has_target()) {
    return -std::log(input.value);
  }
  double slope = 0;
  for (const auto& [t, chance] : source.targets[input.index]) {
    const auto held = std::lower_bound(targets.begin(), targets.end(), Entry{t, 0});
    slope -= held != targets.end() && held->index == t ? chance * std::log(held->value) : 0;
  }
  return slope;
}

// The old vertex was the best under the tangent to its reduced cost. The best now has the same
// constraints tight, unless one of its inputs runs out on the way.
Sparse moved_vertex(const Source& source, const Region& region, const Prices& prices,
                    const Sparse& vertex, double& work) {
  Source support = restricted(source, vertex);
  support.targets.clear();
  const Polytope polytope(support, region);
  const Sparse targets = targets_of(source, vertex);
  std::vector<double> cost(polytope.stride);
  for (std::size_t k = 0; k < vertex.size(); ++k) {
    cost[k] = (entropy_slope(source, targets, vertex[k]) - prices.inputs[vertex[k].index]) *
              polytope.input_scale[k];
  }
  BoxedSimplex simplex(polytope);
  simplex.minimise(cost, polytope.lower, polytope.upper, HUGE_VAL);
  Sparse moved = simplex.solved() ? simplex.posterior() : Sparse{};
  work += simplex.take_work() + 1000 * static_cast<double>(source.secrets());
  for (Entry& entry : moved) {
    entry.index = vertex[entry.index].index;
  }
  return moved;
}

}  // namespace

Mixture moved_basis(const Source& source, const Regions& regions, const Footing& footing,
                    Budget& budget) {
  Mixture moved;
  for (const Sparse& posterior : footing.basis) {
    double work = 0;
    Sparse next;
    if (regions.aimed.is_polytope()) {
      next = moved_vertex(source, regions.aimed, footing.prices, posterior, work);
    } else if (auto polished = polish(source, regions, footing.prices, posterior, work)) {
      next = std::move(polished->candidate.posterior);
    }
    if (!next.empty() && regions.accepted.allows(lifts_of(source, next), source.secret_prior)) {
      moved.push_back(std::move(next));
    }
    budget.spend(work);
    if (budget.exhausted()) {
      break;
    }
  }
  return moved;
}

}  // namespace leakbound
