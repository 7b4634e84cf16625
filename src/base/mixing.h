#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace leakbound {

/// Spreads the bits of a number evenly, one to one, as SplitMix64 does.
constexpr std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

/// A small generator (SplitMix64) that gives the same numbers with every standard library. It
/// varies searches, and has nothing to do with the randomness of a release.
class SearchRandom {
 public:
  explicit SearchRandom(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() { return mixed(state_ += 0x9E3779B97F4A7C15U); }
  std::size_t below(std::size_t limit) { return next() % limit; }
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  template <typename Items>
  void shuffle(Items& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace leakbound
