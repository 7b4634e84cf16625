#include "solver/search/blocks.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "base/parallel.h"
#include "solver/core/maps.h"
#include "solver/pricers/pricers.h"
#include "solver/search/starts.h"

namespace leakbound {
namespace {

// Without a start there is nothing to release, so even the least effort allows this much for one.
constexpr double kStartWork = 2e10;

struct Block {
  Sparse part;
  Mixture mixture{};  // Over the inputs of the whole source.
  Sparse worth{};     // Each input's mass times its price.
  double leakage_price = 0;
  std::optional<Footing> footing{};
};

std::vector<Block> divided(const Source& source, Control& control) {
  const std::size_t largest =
      has_map_structure(source) ? 2500 : std::max<std::size_t>(300, 3 * source.secrets());
  std::vector<Block> blocks{{to_sparse(source.mass)}};
  for (std::size_t before = 0; before < blocks.size();) {
    before = blocks.size();
    std::vector<std::optional<std::array<Sparse, 2>>> halves(before);
    parallel_for(before, control.threads(), [&](std::size_t b) {
      if (blocks[b].part.size() > largest && !control.should_stop()) {
        halves[b] = halve(source, blocks[b].part);
      }
    });
    std::vector<Block> next;
    for (std::size_t b = 0; b < before; ++b) {
      if (halves[b]) {
        next.push_back({std::move((*halves[b])[0])});
        next.push_back({std::move((*halves[b])[1])});
      } else {
        next.push_back(std::move(blocks[b]));
      }
    }
    blocks = std::move(next);
  }
  return blocks;
}

std::vector<Block> joined_in_pairs(std::vector<Block> blocks) {
  std::vector<Block> joined;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    if (b % 2 == 0) {
      joined.push_back(std::move(blocks[b]));
    } else {
      Block& pair = joined.back();
      pair.part = added(std::move(pair.part), blocks[b].part);
      std::move(blocks[b].mixture.begin(), blocks[b].mixture.end(),
                std::back_inserter(pair.mixture));
    }
  }
  return joined;
}

Prices averaged_prices(const Source& source, const std::vector<Block>& blocks) {
  Prices prices{std::vector<double>(source.inputs())};
  for (const Block& block : blocks) {
    for (const auto& [x, worth] : block.worth) {
      prices.inputs[x] += worth / source.mass[x];
    }
    prices.leakage += sum(block.part) * block.leakage_price;
  }
  return prices;
}

void improve(const Source& source, const Regions& regions, Block& block, Budget& budget) {
  const Sparse& part = block.part;
  const Source local = restricted(source, part);
  ColumnGeneration search(local, regions, on_part(part, std::move(block.mixture)),
                          pricers_for(local, regions, 1));
  if (block.footing) {
    search.resume(*block.footing, budget);
  } else {
    search.warm_up(budget);
  }
  search.run(budget, 0, {}, kRoughly);
  block.mixture = on_whole_source(part, search.mixture());
  block.worth = part;
  for (std::size_t k = 0; k < part.size(); ++k) {
    block.worth[k].value *= search.prices().inputs[k];
  }
  block.leakage_price = search.prices().leakage;
  block.footing = search.footing(part);
}

// Every block gets a start before any is improved, so that a time limit leaves none without.
void start_all(const Source& source, const Regions& regions, std::vector<Block>& blocks,
               Control& control) {
  std::atomic<std::size_t> done = 0;
  parallel_for(blocks.size(), control.threads(), [&](std::size_t b) {
    const Sparse& part = blocks[b].part;
    keep_better(source, blocks[b].mixture,
                on_whole_source(part, fresh_start(restricted(source, part), regions, control)));
    if (blocks.size() > 1) {
      control.report("finding a start",
                     static_cast<double>(++done) / static_cast<double>(blocks.size()));
    }
  });
}

// Shares the work left between the blocks, and puts all but their mixture into `start`.
void improve_all(const Source& source, const Regions& regions, std::vector<Block>& blocks,
                 BlockStart& start, Budget& budget) {
  Control& control = budget.control();
  const auto count = static_cast<double>(blocks.size());
  std::vector<Budget> shares(blocks.size(), Budget::silent(control, budget.left() / count));
  std::atomic<std::size_t> done = 0;
  parallel_for(blocks.size(), control.threads(), [&](std::size_t b) {
    improve(source, regions, blocks[b], shares[b]);
    control.report("solving in blocks", static_cast<double>(++done) / count);
  });
  const double spent =
      std::accumulate(shares.begin(), shares.end(), 0.0,
                      [](double all, const Budget& share) { return all + share.spent(); });
  budget.spend(spent);
  start.prices = averaged_prices(source, blocks);
  start.can_continue = budget.left() > spent / 2 && !budget.exhausted();
  start.footings.clear();
  for (Block& block : blocks) {
    start.footings.push_back(std::exchange(block.footing, std::nullopt).value());
  }
}

}  // namespace

Mixture fresh_start(const Source& source, const Regions& regions, Control& control) {
  Budget own(control, kStartWork * std::max(control.effort(), 1.0));
  return greedy_start(source, regions, own);
}

BlockStart solve_in_blocks(const Source& source, const Regions& regions, Budget& budget) {
  Control& control = budget.control();
  std::vector<Block> blocks = divided(source, control);
  start_all(source, regions, blocks, control);
  BlockStart start;
  for (; blocks.size() > 1; blocks = joined_in_pairs(std::move(blocks))) {
    if (start.can_continue) {
      improve_all(source, regions, blocks, start, budget);
    }
  }
  start.mixture = std::move(blocks[0].mixture);
  return start;
}

BlockStart resume_in_blocks(const Source& source, const Regions& regions,
                            std::vector<Footing> footings, Budget& budget) {
  std::vector<Block> blocks;
  for (Footing& footing : footings) {
    Block& block = blocks.emplace_back(Block{footing.part});
    block.mixture = on_whole_source(footing.part, footing.mixture);
    block.footing = std::move(footing);
  }
  start_all(source, regions, blocks, budget.control());
  BlockStart start;
  improve_all(source, regions, blocks, start, budget);
  while (blocks.size() > 1) {
    blocks = joined_in_pairs(std::move(blocks));
  }
  start.mixture = std::move(blocks[0].mixture);
  return start;
}

}  // namespace leakbound
