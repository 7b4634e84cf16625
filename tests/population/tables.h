#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <vector>

#include "leakbound/design.h"
#include "solver/core/pricer.h"

namespace leakbound {

/// Columns s, y, t and w. The weights w depend on both s and y, so weighting moves every lift.
inline Counts random_table(std::uint64_t seed, std::size_t secrets, std::size_t values,
                           std::uint64_t scale) {
  SearchRandom random(seed);
  Counts counts({"s", "y", "t", "w"});
  for (std::size_t s = 0; s < secrets; ++s) {
    for (std::size_t y = 0; y < values; ++y) {
      for (const char* weight : {"0.5", "1", "2.25"}) {
        counts.add({"s" + std::to_string(s), "y" + std::to_string(y),
                    "t" + std::to_string((y + random.below(2)) % 3), weight},
                   Weight(scale * (1 + random.below(4) * random.below(6))));
      }
    }
  }
  return counts;
}

/// Independent draws from whole counts.
inline Counts sample_of(const Counts& population, std::size_t rows, SearchRandom& random) {
  std::vector<std::uint64_t> ends;
  for (const auto& [cells, weight] : population) {
    ends.push_back((ends.empty() ? 0 : ends.back()) + weight.count().value());
  }
  std::vector<std::uint64_t> drawn(ends.size());
  for (std::size_t row = 0; row < rows; ++row) {
    ++drawn[std::ranges::upper_bound(ends, random.below(ends.back())) - ends.begin()];
  }
  Counts sample(population.columns());
  auto count = drawn.begin();
  for (const auto& [cells, weight] : population) {
    sample.add(cells, Weight(*count++));
  }
  return sample;
}

inline Problem problem_at(const Criterion& criterion) {
  return {.secret = {"s"}, .useful = {"y"}, .criterion = criterion};
}

inline double bits_of(const Design& design) {
  return design.mechanism.certificate().information_bits;
}

}  // namespace leakbound
