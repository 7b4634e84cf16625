#include "solver/pricers/pricers.h"

#include "solver/pricers/linear_pricer.h"
#include "solver/pricers/map_pricers.h"
#include "solver/pricers/pair_pricer.h"
#include "solver/pricers/smooth_search.h"
#include "solver/pricers/vertex_search.h"

namespace leakbound {
namespace {

std::unique_ptr<Pricer> local_pricer(const Source& source, const Regions& regions,
                                     unsigned threads) {
  if (regions.aimed.is_polytope()) {
    return std::make_unique<VertexSearch>(source, regions.aimed, threads);
  }
  return std::make_unique<SmoothSearch>(source, regions, threads);
}

}  // namespace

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
  if (region.several) {
    // Where an output is absent from a part, all that part's rows are tight, and a walk stalls.
    const MasterProblem problem{source, region};
    pricers.push_back(std::make_unique<VertexSearch>(source, region, threads));
    pricers.push_back(std::make_unique<LinearPricer>(problem, cheapest_in_region(problem),
                                                     identity_mixture(source)));
    return pricers;
  }
  auto exhaustive = exhaustive_pricer(source, region, Purpose::kSearch);
  if (exhaustive && region.is_per_output()) {
    pricers.push_back(std::move(exhaustive));
  } else if (has_map_structure(source)) {
    pricers.push_back(exhaustive ? std::move(exhaustive)
                                 : std::make_unique<MapSearch>(source, region, threads));
    pricers.push_back(local_pricer(source, regions, threads));
  } else if (!exhaustive) {
    pricers.push_back(local_pricer(source, regions, threads));
  } else if (source.has_target()) {
    // With a target, the grid costs a pass over all pairs at each of its points.
    pricers.push_back(local_pricer(source, regions, threads));
    pricers.push_back(std::move(exhaustive));
  } else {
    // Under a mean the exhaustive search sees only a grid, and polishing does a little better.
    pricers.push_back(std::move(exhaustive));
    pricers.push_back(local_pricer(source, regions, threads));
  }
  return pricers;
}

}  // namespace leakbound
