#include "design/population/population_search.h"

#include <algorithm>

#include "base/parallel.h"
#include "design/accuracy/certifier.h"
#include "design/information/groups.h"
#include "design/population/block_search.h"
#include "model/rounding.h"
#include "solver/assignment/pricing.h"
#include "solver/regions/criterion_regions.h"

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
                                 const Allowed& allowed, Budget& budget, Control& control) {
  const Block& coarse = *block.coarse;
  std::map<std::uint32_t, std::size_t> coarse_class;
  for (std::size_t c = 0; c < coarse.members.size(); ++c) {
    for (const Entry& member : coarse.members[c]) {
      coarse_class[member.index] = c;
    }
  }
  Budget share(control, budget.left() / 2);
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
                              const Allowed& allowed, Budget& budget, Control& control) {
  constexpr std::size_t kMostClassesWithoutStart = 20;
  if (block.coarse) {
    return coarse_start(block, views, allowed, budget, control);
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
  // Each block has a start, and then its search.
  PartsProgress progress(control, "searching", 2 * blocks.size());
  parallel_for(blocks.size(), control.threads(), [&](std::size_t b) {
    Control of_start(progress.options_for(2 * b));
    Control of_search(progress.options_for(2 * b + 1));
    Budget budget(of_search, work);
    // The plain solver's start is good, and in proportion to the work, so it is always added.
    std::vector<Column> start = start_for(blocks[b], setting.views, allowed, budget, of_start);
    progress.advance(2 * b, 1);
    start.insert(start.end(), columns[b].begin(), columns[b].end());
    kernels[b] = search_block(blocks[b], setting.views, allowed, start, budget);
    progress.advance(2 * b + 1, 1);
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
