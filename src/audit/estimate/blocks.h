#pragma once

#include <cstdint>
#include <vector>

#include "audit/estimate/block.h"
#include "leakbound/estimate.h"

namespace leakbound {

/// A release, laid out on its codebook.
struct Blocks {
  std::vector<Block> blocks;
  /// For each block, the kept cells and then the input cells of each of its inputs.
  std::vector<std::vector<Cells>> inputs;
  std::uint64_t unseen_rows = 0;
  /// The first released cells that the codebook lacks.
  Cells first_unseen;
};

/// Throws InputError for a malformed codebook, and for counts that are not whole.
Blocks split_into_blocks(const Counts& released, const Codebook& codebook);

}  // namespace leakbound
