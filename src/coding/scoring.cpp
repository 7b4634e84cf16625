// Every node of a tree is decided for a whole vector of rows, with no branch: a byte is compared,
// and the result chooses between the two halves below the node.

#include "coding/scoring.h"

#include <algorithm>
#include <array>

// Highway compiles this file once per instruction set, by including it again.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "coding/scoring.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leakbound::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using RowBytes = hn::CappedTag<std::uint8_t, 64>;

/// `places` points at the first column's, and the others follow at distances of `stride`.
template <std::size_t Node>
HWY_INLINE hn::Vec<RowBytes> leaves_below(const Tree& tree, const std::uint8_t* places,
                                          std::size_t stride) {
  const RowBytes bytes;
  if constexpr (Node >= Tree::kNodes) {
    return hn::Set(bytes, tree.leaves[Node - Tree::kNodes]);
  } else {
    const auto is_above = hn::Gt(hn::LoadU(bytes, places + tree.columns[Node] * stride),
                                 hn::Set(bytes, tree.thresholds[Node]));
    return hn::IfThenElse(is_above, leaves_below<2 * Node + 2>(tree, places, stride),
                          leaves_below<2 * Node + 1>(tree, places, stride));
  }
}

/// For `stride` rows, which is a multiple of 64.
void sum_leaves(const std::vector<Tree>& trees, const std::uint8_t* places, std::size_t stride,
                std::uint16_t* sums) {
  const RowBytes bytes;
  for (std::size_t row = 0; row < stride; row += hn::Lanes(bytes)) {
#if HWY_TARGET == HWY_SCALAR
    sums[row] = 0;
    for (const Tree& tree : trees) {
      sums[row] += hn::GetLane(leaves_below<0>(tree, places + row, stride));
    }
#else
    const hn::Repartition<std::uint16_t, RowBytes> words;
    auto even = hn::Zero(words);
    auto odd = hn::Zero(words);
    for (const Tree& tree : trees) {
      const auto pairs = hn::BitCast(words, leaves_below<0>(tree, places + row, stride));
      even = hn::Add(even, hn::And(pairs, hn::Set(words, 0xff)));
      odd = hn::Add(odd, hn::ShiftRight<8>(pairs));
    }
    hn::StoreInterleaved2(even, odd, words, sums + row);
#endif
  }
}

}  // namespace
}  // namespace leakbound::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leakbound {

HWY_EXPORT(sum_leaves);

int leaf_of(const Forest& forest, const Tree& tree, const CodeColumns& codes, std::size_t row) {
  std::size_t node = 0;
  while (node < Tree::kNodes) {
    const std::vector<std::uint8_t>& places = forest.places[tree.columns[node]];
    const std::uint8_t code = codes[tree.columns[node]][row];
    node = 2 * node + ((places.empty() ? code : places[code]) > tree.thresholds[node] ? 2 : 1);
  }
  return tree.leaves[node - Tree::kNodes] - Tree::kZeroLeaf;
}

void add_scores(const Forest& forest, const CodeColumns& codes, std::span<std::int32_t> scores) {
  // So few that their places stay in the fastest cache.
  constexpr std::size_t kRowsAtOnce = 256;
  std::vector<std::uint8_t> block(codes.size() * kRowsAtOnce);
  std::array<std::uint16_t, kRowsAtOnce> sums{};
  const std::int32_t zero = Tree::kZeroLeaf * static_cast<std::int32_t>(forest.trees.size());
  for (std::size_t first = 0; first < scores.size(); first += kRowsAtOnce) {
    const std::size_t rows = std::min(kRowsAtOnce, scores.size() - first);
    for (std::size_t column = 0; column < codes.size(); ++column) {
      const auto own = std::span(codes[column]).subspan(first, rows);
      std::uint8_t* const placed = block.data() + column * kRowsAtOnce;
      if (const std::vector<std::uint8_t>& places = forest.places[column]; places.empty()) {
        std::ranges::copy(own, placed);
      } else {
        std::ranges::transform(own, placed,
                               [of = places.data()](std::uint8_t code) { return of[code]; });
      }
    }
    HWY_DYNAMIC_DISPATCH(sum_leaves)(forest.trees, block.data(), kRowsAtOnce, sums.data());
    for (std::size_t row = 0; row < rows; ++row) {
      scores[first + row] += sums[row] - zero;
    }
  }
}

std::vector<std::uint8_t> cells_of(const Encoder& encoder, const CodeColumns& codes) {
  std::vector<std::uint8_t> cells(codes.front().size());
  std::vector<std::vector<std::int32_t>> scores(encoder.scores,
                                                std::vector<std::int32_t>(cells.size()));
  for (const Forest& forest : encoder.forests) {
    add_scores(forest, codes, scores[forest.score]);
  }
  for (std::size_t row = 0; row < cells.size(); ++row) {
    cells[row] = encoder.cell_of([&](std::size_t score) { return scores[score][row]; });
  }
  return cells;
}

}  // namespace leakbound
#endif
