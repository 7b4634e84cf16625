#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "store/random.h"

namespace leakbound {

inline RandomKey test_key(unsigned char seed = 1) { return {{seed}}; }

/// Pearson's test, at about five standard deviations. Neighbouring cells are pooled until they
/// expect ten draws, and a draw in a cell of probability zero fails outright.
inline testing::AssertionResult follows(const std::vector<double>& observed,
                                        const std::vector<double>& probabilities) {
  const double draws = std::accumulate(observed.begin(), observed.end(), 0.0);
  double statistic = 0;
  double freedom = -1;
  double seen = 0;
  double expected = 0;
  double expected_later = draws;
  for (std::size_t i = 0; i < observed.size(); ++i) {
    if (probabilities.at(i) == 0 && observed[i] > 0) {
      return testing::AssertionFailure() << "cell " << i << " cannot occur, but did";
    }
    seen += observed[i];
    expected += draws * probabilities[i];
    expected_later -= draws * probabilities[i];
    if ((expected >= 10 && expected_later >= 10) || i + 1 == observed.size()) {
      statistic += (seen - expected) * (seen - expected) / expected;
      ++freedom;
      seen = expected = 0;
    }
  }
  // The Wilson-Hilferty cube root makes the statistic nearly normal.
  const double variance = 2 / (9 * freedom);
  if (freedom > 0 && std::cbrt(statistic / freedom) < 1 - variance + 5 * std::sqrt(variance)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "chi-squared is " << statistic << " on " << freedom;
}

inline std::vector<double> binomial_law(std::size_t n, double p) {
  std::vector<double> law;
  const auto all = static_cast<double>(n);
  for (std::size_t i = 0; i <= n; ++i) {
    const auto k = static_cast<double>(i);
    law.push_back(std::exp(std::lgamma(all + 1) - std::lgamma(k + 1) - std::lgamma(all - k + 1) +
                           k * std::log(p) + (all - k) * std::log1p(-p)));
  }
  return law;
}

/// Whether scores follow the standard normal law, in cells a quarter wide.
inline testing::AssertionResult are_normal(const std::vector<double>& scores) {
  constexpr int kCells = 64;
  const auto below = [](int cell) { return std::erfc((8 - cell / 4.0) / std::sqrt(2.0)) / 2; };
  std::vector<double> law(kCells);
  for (int cell = 0; cell < kCells; ++cell) {
    law[cell] = below(cell + 1) - below(cell);
  }
  std::vector<double> observed(kCells);
  for (const double score : scores) {
    if (std::abs(score) >= 7) {
      return testing::AssertionFailure() << "a score is " << score;
    }
    ++observed[static_cast<std::size_t>(4 * (score + 8))];
  }
  return follows(observed, law);
}

}  // namespace leakbound
