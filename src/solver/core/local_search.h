#pragma once

#include <cstddef>
#include <cstdint>

#include "solver/core/pricer.h"

namespace leakbound {

/// A small generator (SplitMix64) that gives the same numbers with every standard library. It
/// varies searches, and has nothing to do with the randomness of a release.
class SearchRandom {
 public:
  explicit SearchRandom(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31U);
  }
  std::size_t below(std::size_t limit) { return next() % limit; }
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

 private:
  std::uint64_t state_;
};

/// A pricer that improves each start on its own. It spreads the starts over threads in a way that
/// leaves the result independent of their number.
class LocalSearch : public Pricer {
 public:
  Offer price(const Prices& prices, const Mixture& starts, int stalls, Budget& budget) final;

 protected:
  LocalSearch(const Source& source, unsigned threads)
      : stakes_(stakes(source)), threads_(threads) {}

  /// Searches from `start` and appends what it finds. Given a `detour`, it first follows those
  /// prices to reach somewhere new. Returns the work done. Called from several threads at once.
  virtual double search(const Prices& prices, const Prices* detour, const Sparse& start,
                        SearchRandom& random, std::vector<Candidate>& found) const = 0;

 private:
  double stakes_;
  unsigned threads_;
  std::uint64_t round_ = 0;
  double last_work_ = 0;
};

}  // namespace leakbound
