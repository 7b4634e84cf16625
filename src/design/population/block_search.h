#pragma once

#include <optional>
#include <vector>

#include "design/population/block_master.h"

namespace leakbound::population {

struct Allowed {
  /// Per-output regions. An output may lie in any of them.
  std::vector<Regions> regions;
  /// A bound on the outputs' mean divergence as well.
  std::optional<Region> mean;
};

/// Column generation: the best kernel that it finds for one block. `start` has allowed columns.
std::vector<Output> search_block(const Block& block, const std::vector<View>& views,
                                 const Allowed& allowed, const std::vector<Column>& start,
                                 Budget& budget);

}  // namespace leakbound::population
