#include "design/population/population_search.h"

#include <algorithm>
#include <memory>

#include "base/parallel.h"
#include "design/population/column_program.h"
#include "solver/assignment/pricing.h"
#include "solver/master/column_generation.h"
#include "solver/pricers/linear_pricer.h"

namespace leakbound::population {
namespace {

// At an effort of 1, for one block and for all of them.
constexpr double kBlockWork = 5e9;
constexpr double kMostWork = 2.5e10;
constexpr double kResumedWorkShare = 0.25;

Sparse posterior_of(const Column& column, const Block& block) {
  return normalised(masses_of(to_sparse(column), block.source));
}

/// Returns the masses of the block's classes. `start` has allowed outputs.
Mixture search_block(const Block& block, const std::vector<View>& views, const Mixture& start,
                     Budget& budget) {
  constexpr int kPatience = 1;
  constexpr double kLeastProgress = 1e-6;
  // The pricer finds only allowed posteriors, so the master need know no region.
  const Region anything{.lowest = 0, .highest = HUGE_VAL};
  const MasterProblem problem{.source = block.source,
                              .region = anything,
                              .costs = block.costs,
                              .value_masses = block.value_masses,
                              .has_levels = true};
  ColumnProgram program(block, views);
  const auto cheapest = [&](const std::vector<double>& costs, const Prices& /*prices*/,
                            std::uint32_t /*value*/, Budget& share) {
    const std::optional<Column> column = program.cheapest(costs, share);
    return column ? std::optional(posterior_of(*column, block)) : std::nullopt;
  };
  Mixture parts(program.parts());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (const std::uint32_t c : program.classes_of(part)) {
      parts[part].push_back({c, block.source.mass[c]});
    }
  }
  std::vector<std::unique_ptr<Pricer>> pricers;
  pricers.push_back(std::make_unique<LinearPricer>(problem, cheapest, parts));
  ColumnGeneration search(problem, anything, {}, std::move(pricers));
  search.offer(start);
  // Together these are randomised response, which gives every class a meaningful price.
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (const std::optional<Column> column = program.diluted(part)) {
      search.offer(posterior_of(*column, block), problem.cheapest_value(parts[part]));
    }
  }
  search.run(budget, kPatience, {}, kLeastProgress);
  return search.mixture();
}

Mixture coarse_start(const Block& block, const std::vector<View>& views, Budget& budget,
                     Control& control) {
  const Block& coarse = *block.coarse;
  std::map<std::uint32_t, std::size_t> coarse_class;
  for (std::size_t c = 0; c < coarse.members.size(); ++c) {
    for (const Entry& member : coarse.members[c]) {
      coarse_class[member.index] = c;
    }
  }
  Budget share(control, budget.left() / 2);
  Mixture outputs;
  for (const Sparse& output : search_block(coarse, views, {}, share)) {
    Column chances(coarse.members.size());
    for (const auto& [c, mass] : output) {
      chances[c] = mass / coarse.source.mass[c];
    }
    Column column;
    for (const Sparse& members : block.members) {
      column.push_back(chances[coarse_class[members[0].index]]);
    }
    outputs.push_back(masses_of(to_sparse(column), block.source));
  }
  budget.spend(share.spent());
  return outputs;
}

/// From the block's classes to the table's inputs, and from its values to all `values`, if any.
Mixture on_table(const Block& block, const Mixture& outputs, const Source& source,
                 std::size_t values) {
  constexpr double kLeastChance = 1e-13;
  Mixture mixture(values);
  for (std::size_t u = 0; u < outputs.size(); ++u) {
    Sparse masses;
    double greatest = 0;
    for (const auto& [c, mass] : outputs[u]) {
      const double chance = mass / block.source.mass[c];
      greatest = std::max(greatest, chance);
      for (const auto& [x, share] : block.members[c]) {
        masses.push_back({x, chance * share * source.mass[x]});
      }
    }
    if (greatest > kLeastChance) {
      (values > 0 ? mixture[block.values[u]] : mixture.emplace_back()) =
          compacted(std::move(masses));
    }
  }
  return mixture;
}

}  // namespace

Mixture search(const Plan& plan, const MoveCosts* costs) {
  const Source& source = plan.numbered.source;
  Control& control = plan.control;
  const std::vector<View> views = views_of(plan.counts, plan.problem, plan.numbered);
  std::vector<Block> blocks = blocks_of(plan.numbered, views);
  if (costs != nullptr) {
    add_costs(plan.problem, plan.numbered, *costs, blocks);
  }
  std::vector<Mixture>& outputs = plan.trail.kernels;
  const double work = (outputs.size() == blocks.size() ? kResumedWorkShare : 1) * control.effort() *
                      std::min(kBlockWork, kMostWork / static_cast<double>(blocks.size()));
  outputs.resize(blocks.size());
  // Each block has a start, and then its search.
  PartsProgress progress(control, "searching", 2 * blocks.size());
  parallel_for(blocks.size(), control.threads(), [&](std::size_t b) {
    Control of_start(progress.options_for(2 * b));
    Control of_search(progress.options_for(2 * b + 1));
    Budget budget(of_search, work);
    Mixture start = blocks[b].coarse ? coarse_start(blocks[b], views, budget, of_start) : Mixture();
    progress.advance(2 * b, 1);
    start.insert(start.end(), outputs[b].begin(), outputs[b].end());
    outputs[b] = search_block(blocks[b], views, start, budget);
    progress.advance(2 * b + 1, 1);
  });

  Mixture best;
  double least = HUGE_VAL;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    Mixture whole =
        on_table(blocks[b], outputs[b], source, costs != nullptr ? costs->outputs() : 0);
    const double cost =
        costs != nullptr ? expected_cost(*costs, whole) : uncertainty(source, whole);
    if (b == 0 || cost < least) {
      least = cost;
      best = std::move(whole);
    }
  }
  return best;
}

}  // namespace leakbound::population
