#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "certify/fixtures.h"

namespace leakbound {

/// Releases `table` of integer_counts() through `kernel` of spec_of(), as counts of "s" and "u".
inline Counts draw_release(const IntegerMatrix& table, const IntegerMatrix& kernel,
                           std::mt19937_64& random) {
  Counts counts({"s", "u"});
  for (std::size_t s = 0; s < table.size(); ++s) {
    for (std::size_t y = 0; y < kernel.size(); ++y) {
      std::uint64_t rows = table[s][y];
      std::uint64_t weight_left = kAll;
      for (std::size_t u = 0; rows > 0; ++u) {
        const double chance = static_cast<double>(kernel[y][u]) / static_cast<double>(weight_left);
        const auto drawn = std::binomial_distribution<std::uint64_t>(rows, chance)(random);
        counts.add({label('s', s), label('u', u)}, Weight(drawn));
        rows -= drawn;
        weight_left -= kernel[y][u];
      }
    }
  }
  return counts;
}

/// Rows of chances as kernel weights. The last positive entry takes up the rounding.
inline IntegerMatrix kernel_of(const std::vector<std::vector<double>>& chances) {
  IntegerMatrix kernel;
  for (const std::vector<double>& row : chances) {
    std::vector<std::uint64_t>& weights = kernel.emplace_back();
    std::uint64_t sum = 0;
    std::size_t last = 0;
    for (const double chance : row) {
      last = chance > 0 ? weights.size() : last;
      weights.push_back(static_cast<std::uint64_t>(chance * static_cast<double>(kAll)));
      sum += weights.back();
    }
    weights[last] += kAll - sum;
  }
  return kernel;
}

/// Keeps each of `values` with chance `kept`, and otherwise takes any of them.
inline IntegerMatrix randomised_response(std::size_t values, double kept) {
  std::vector chances(values, std::vector(values, (1 - kept) / static_cast<double>(values)));
  for (std::size_t y = 0; y < values; ++y) {
    chances[y][y] += kept;
  }
  return kernel_of(chances);
}

}  // namespace leakbound
