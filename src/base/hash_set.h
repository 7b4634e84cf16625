#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace leakbound {

/// A set of hashes, whose low bits must be evenly spread. The hashes 0 and 1 count as the same.
class HashSet {
 public:
  explicit HashSet(std::size_t expected = 0) : slots_(std::bit_ceil(2 * expected + 4)) {}

  /// Returns whether it is new.
  bool insert(std::uint64_t hash) {
    if (4 * used_ >= 3 * slots_.size()) {
      for (const std::uint64_t old :
           std::exchange(slots_, std::vector<std::uint64_t>(2 * slots_.size()))) {
        slot_for(old) = old;
      }
    }
    hash = std::max<std::uint64_t>(hash, 1);
    const bool is_new = std::exchange(slot_for(hash), hash) == 0;
    used_ += is_new ? 1 : 0;
    return is_new;
  }

 private:
  std::uint64_t& slot_for(std::uint64_t hash) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t probe = hash & mask;
    while (slots_[probe] != 0 && slots_[probe] != hash) {
      probe = (probe + 1) & mask;
    }
    return slots_[probe];
  }

  /// Open addressing, with a power of two of slots. Zero marks a free one.
  std::vector<std::uint64_t> slots_;
  std::size_t used_ = 0;
};

}  // namespace leakbound
