#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "store/random.h"

namespace leakbound {

/// Draws without replacement. Emptying it is a uniform shuffle of its items, in memory that depends
/// on how many kinds there are and not on how many items.
class Urn {
 public:
  /// Holds `counts[k]` items of kind k.
  explicit Urn(const std::vector<std::uint64_t>& counts);

  [[nodiscard]] bool empty() const { return sums_[1] == 0; }
  /// Removes an item, each with the same chance, and returns its kind.
  std::size_t take(RandomStream& random);

 private:
  /// A complete binary tree: node n is the sum of nodes 2n and 2n + 1, and the leaves are kinds.
  std::vector<std::uint64_t> sums_;
};

}  // namespace leakbound
