#include "design/population/population_search.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/parallel.h"
#include "design/population/block_search.h"
#include "solver/assignment/pricing.h"
#include "solver/regions/criterion_regions.h"
#include "solver/search/solve.h"

namespace leakbound::population {
namespace {

// At an effort of 1, for one block and for all of them.
constexpr double kBlockWork = 4e9;
constexpr double kMostWork = 2e10;
constexpr double kResumedWorkShare = 0.25;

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

// A kernel from the plain solver, which is much quicker to find a good one. A lift within a view is
// the ratio of two lifts of the views' joint secret, so each of those gets half of the bound.
std::vector<Column> plain_start(const Source& all_views, const Region& region, Budget& budget) {
  const Region box = region.inner_boxes()[0];
  const double epsilon = std::log(std::min(box.highest, 1 / std::max(box.lowest, 1e-6))) / 2;
  // That solver takes about 5e8 for a start at an effort of 1.
  const double work = budget.left() / 4;
  Control control({.effort = std::min(work / 5e8, 1.0), .threads = 1, .should_stop = [&] {
                     return budget.control().should_stop();
                   }});
  const CellCodes cells{std::vector<std::uint32_t>(all_views.inputs())};
  std::vector<Column> columns;
  for (const Sparse& output :
       solve(all_views, regions_of({.epsilon = epsilon}), cells, control, Goal::kStart).mixture) {
    Column& column = columns.emplace_back(all_views.inputs());
    for (const auto& [c, mass] : output) {
      column[c] = mass / all_views.mass[c];
    }
  }
  budget.spend(std::min(work, 5e8));
  return columns;
}

std::vector<Column> coarse_start(const Block& block, const std::vector<View>& views,
                                 const Allowed& allowed, Budget& budget) {
  const Block& coarse = *block.coarse;
  std::map<std::uint32_t, std::size_t> coarse_class;
  for (std::size_t c = 0; c < coarse.members.size(); ++c) {
    for (const Entry& member : coarse.members[c]) {
      coarse_class[member.index] = c;
    }
  }
  Budget share = Budget::silent(budget.control(), budget.left() / 2);
  std::vector<Column> columns;
  for (const Output& output : search_block(coarse, views, allowed, {}, share)) {
    Column& column = columns.emplace_back();
    for (const Sparse& members : block.members) {
      column.push_back(output.column[coarse_class[members[0].index]]);
    }
  }
  budget.spend(share.spent());
  return columns;
}

std::vector<Column> start_for(const Block& block, const std::vector<View>& views,
                              const Allowed& allowed, Budget& budget) {
  constexpr std::size_t kMostClassesWithoutStart = 20;
  if (block.coarse) {
    return coarse_start(block, views, allowed, budget);
  }
  if (block.all_views && block.source.inputs() > kMostClassesWithoutStart) {
    return plain_start(*block.all_views, allowed.regions[0].aimed, budget);
  }
  return {};
}

void add_outputs(const Block& block, const std::vector<Output>& kernel, const Source& source,
                 Mixture& mixture) {
  for (const auto& [column, value] : kernel) {
    Sparse masses;
    for (const auto& [c, chance] : to_sparse(column)) {
      for (const auto& [x, share] : block.members[c]) {
        masses.push_back({x, chance * share * source.mass[x]});
      }
    }
    Sparse& output = block.values.empty() ? mixture.emplace_back() : mixture[block.values[value]];
    output = added(std::move(output), masses);
  }
}

}  // namespace

Mixture search(const Setting& setting, const Criterion& criterion, Control& control,
               std::vector<std::vector<Column>>* trail) {
  const Source& source = setting.numbered.source;
  const Allowed allowed = allowed_by(criterion, source.secrets());
  std::vector<Block> blocks = blocks_of(setting.problem, setting.numbered, setting.views);
  if (setting.costs != nullptr) {
    add_costs(setting.problem, setting.numbered, *setting.costs, blocks);
  }
  const bool is_resumed = trail != nullptr && trail->size() == blocks.size();
  std::vector<std::vector<Column>> columns = is_resumed ? *trail : decltype(columns)(blocks.size());
  const double work = (is_resumed ? kResumedWorkShare : 1) * control.effort() *
                      std::min(kBlockWork, kMostWork / static_cast<double>(blocks.size()));
  std::vector<std::vector<Output>> kernels(blocks.size());
  parallel_for(blocks.size(), control.threads(), [&](std::size_t b) {
    Budget budget = blocks.size() == 1 ? Budget(control, work) : Budget::silent(control, work);
    // The plain solver's start is good, and in proportion to the work, so it is always added.
    std::vector<Column> start = start_for(blocks[b], setting.views, allowed, budget);
    start.insert(start.end(), columns[b].begin(), columns[b].end());
    kernels[b] = search_block(blocks[b], setting.views, allowed, start, budget);
    columns[b].clear();
    for (const Output& output : kernels[b]) {
      columns[b].push_back(output.column);
    }
  });
  if (trail != nullptr) {
    *trail = std::move(columns);
  }

  const std::size_t values = setting.costs != nullptr ? setting.costs->outputs() : 0;
  Mixture best(values);
  double least = HUGE_VAL;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    if (!setting.problem.confidence) {
      add_outputs(blocks[b], kernels[b], source, best);
      continue;
    }
    Mixture whole(values);
    add_outputs(blocks[b], kernels[b], source, whole);
    const double cost =
        values > 0 ? expected_cost(*setting.costs, whole) : uncertainty(source, whole);
    if (b == 0 || cost < least) {
      least = cost;
      best = std::move(whole);
    }
  }
  return best;
}

}  // namespace leakbound::population
