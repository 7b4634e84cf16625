#include "population/search.h"

#include <algorithm>
#include <utility>

#include "base/parallel.h"
#include "criteria/criteria.h"
#include "population/block_search.h"

namespace leakbound::population {
namespace {

// At an effort of 1, for one block and for all of them.
constexpr double kBlockWork = 6e9;
constexpr double kMostWork = 3e10;

Regions regions_for(const Criterion& criterion, std::size_t secrets) {
  // Wide enough for the two programs' tolerances.
  constexpr double kMargin = 100 * kDesignMargin;
  Regions regions = regions_of(criterion);
  regions.aimed = region_of(criterion, kMargin);
  if (region_of(criterion, 2 * kMargin).is_point()) {
    regions.aimed = Region::point();
  } else {
    regions.accepted = region_of(criterion, kMargin / 2);
  }
  if (!regions.aimed.is_polytope() && secrets > 2) {
    // Tangents close in on a curved region only gradually.
    regions.aimed.level *= 0.99;
  }
  // Steeper cuts than these would be beyond the simplex method.
  for (Region* region : {&regions.aimed, &regions.accepted}) {
    const double slack = region == &regions.aimed ? 1 : 2;
    region->highest = std::min(region->highest, 1e6 * slack);
    region->lowest = region->lowest > 0 ? std::max(region->lowest, 1e-6 / slack) : 0;
  }
  return regions;
}

Allowed allowed_by(const Criterion& criterion, std::size_t secrets) {
  const Regions regions = regions_for(criterion, secrets);
  if (regions.aimed.is_per_output()) {
    return {{regions}, std::nullopt};
  }
  // The bound is on a sum over outputs, so outputs are sought both nearer and further than that.
  Allowed allowed{{regions_for({}, secrets)}, regions.aimed};
  allowed.mean->level = region_of(criterion, 100 * kDesignMargin).level;
  for (const double factor : {0.25, 1.0, 3.0, 8.0, 20.0, 60.0}) {
    Region ball = regions.aimed;
    ball.shape = Region::Shape::kBall;
    ball.level *= factor;
    Region wider = ball;
    wider.level *= 1.1;
    allowed.regions.push_back({wider, wider, ball});
  }
  return allowed;
}

}  // namespace

Mixture search(const Setting& setting, const Criterion& criterion, Control& control) {
  const Source& source = setting.encoding.source;
  const Allowed allowed = allowed_by(criterion, source.secrets());
  const std::vector<Block> blocks =
      blocks_of(setting.problem, setting.encoding, setting.views, setting.costs);
  const double work =
      control.effort() * std::min(kBlockWork, kMostWork / static_cast<double>(blocks.size()));
  std::vector<std::vector<Output>> kernels(blocks.size());
  parallel_for(blocks.size(), control.threads(), [&](std::size_t b) {
    Budget budget = blocks.size() == 1 ? Budget(control, work) : Budget::silent(control, work);
    kernels[b] = search_block(blocks[b], setting.views, allowed, budget);
  });

  Mixture mixture(setting.costs != nullptr ? setting.costs->outputs() : 0);
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    for (const auto& [column, value] : kernels[b]) {
      Sparse& masses =
          setting.costs != nullptr ? mixture[blocks[b].values[value]] : mixture.emplace_back();
      for (const auto& [c, chance] : to_sparse(column)) {
        for (const auto& [x, share] : blocks[b].members[c]) {
          masses.push_back({x, chance * share * source.mass[x]});
        }
      }
    }
  }
  std::ranges::transform(mixture, mixture.begin(), compacted);
  return mixture;
}

}  // namespace leakbound::population
