#include "release/draw/urn.h"

#include <algorithm>
#include <bit>

namespace leakbound {

Urn::Urn(const std::vector<std::uint64_t>& counts) : sums_(2 * std::bit_ceil(counts.size())) {
  std::ranges::copy(counts, sums_.begin() + std::ssize(sums_) / 2);
  for (std::size_t node = sums_.size() / 2 - 1; node > 0; --node) {
    sums_[node] = sums_[2 * node] + sums_[2 * node + 1];
  }
}

std::size_t Urn::take(RandomStream& random) {
  const std::size_t leaves = sums_.size() / 2;
  std::uint64_t item = random.below(sums_[1]--);
  std::size_t node = 1;
  while (node < leaves) {
    // Arithmetic, since a branch here would be mispredicted half the time.
    const std::uint64_t left = sums_[2 * node];
    const auto goes_right = static_cast<std::uint64_t>(item >= left);
    item -= goes_right * left;
    node = 2 * node + goes_right;
    --sums_[node];
  }
  return node - leaves;
}

}  // namespace leakbound
