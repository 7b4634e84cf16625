#include "solver/pricers.h"

#include <utility>

#include "solver/binary/pair_pricer.h"
#include "solver/observed/map_pricer.h"
#include "solver/observed/map_search.h"
#include "solver/polytope/vertex_search.h"
#include "solver/smooth/smooth_search.h"

namespace leakbound {

std::unique_ptr<Pricer> exhaustive_pricer(const Source& source, const Region& region,
                                          Purpose purpose) {
  const bool is_binary = source.secrets() == 2;
  if (has_map_structure(source) &&
      (is_binary || (region.is_polytope() && source.secrets() <= kMostSecretsForMaps))) {
    return std::make_unique<MapPricer>(source, region, purpose);
  }
  return is_binary ? std::make_unique<PairPricer>(source, region, purpose) : nullptr;
}

std::vector<std::unique_ptr<Pricer>> pricers_for(const Source& source, const Regions& regions,
                                                 unsigned threads) {
  const Region& region = regions.aimed;
  std::vector<std::unique_ptr<Pricer>> pricers;
  if (auto exhaustive = exhaustive_pricer(source, region, Purpose::kSearch)) {
    pricers.push_back(std::move(exhaustive));
    // Under a mean it sees only a grid, and polishing does a little better.
    if (region.is_per_output()) {
      return pricers;
    }
  } else if (has_map_structure(source)) {
    pricers.push_back(std::make_unique<MapSearch>(source, region, threads));
  }
  if (region.is_polytope()) {
    pricers.push_back(std::make_unique<VertexSearch>(source, region, threads));
  } else {
    pricers.push_back(std::make_unique<SmoothSearch>(source, regions, threads));
  }
  // With a target, that grid costs a pass over all pairs at each of its points.
  if (source.secrets() == 2 && source.has_target() && !has_map_structure(source)) {
    std::swap(pricers[0], pricers[1]);
  }
  return pricers;
}

}  // namespace leakbound
