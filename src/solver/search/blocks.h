#pragma once

#include "solver/master/column_generation.h"

namespace leakbound {

struct BlockStart {
  Mixture mixture;
  /// The blocks' prices, averaged where they share an input.
  Prices prices{};
  /// Whether enough work is left to make a search over all inputs at once worthwhile.
  bool can_continue = true;
  /// Where the last blocks to be searched ended.
  std::vector<Footing> footings{};
};

/// The greedy mixture. Its work is not taken from any search's budget.
Mixture fresh_start(const Source& source, const Regions& regions, Control& control);

/// A good mixture to start from. The simplex method slows faster than its problem grows, so a large
/// source is halved until the blocks are small. Those are solved, then joined in pairs and solved
/// again for as long as the budget allows.
BlockStart solve_in_blocks(const Source& source, const Regions& regions, Budget& budget);

/// Searches the same blocks again at a looser bound, each from where it ended or, if that is
/// better, from a fresh start.
BlockStart resume_in_blocks(const Source& source, const Regions& regions,
                            std::vector<Footing> footings, Budget& budget);

}  // namespace leakbound
