#include "certify/sum_tail.h"

#include <gtest/gtest.h>

#include <cmath>

namespace leakbound {
namespace {

/// Summed term by term: the chance of a count that the bound calls beyond chance.
double chance_of_rejection(int draws, double chance, double variance, double risk) {
  double sum = 0;
  double log_term = draws * std::log1p(-chance);
  for (int count = 0; count <= draws; ++count) {
    if (is_beyond_chance(count - draws * chance, {variance, 1}, -std::log(risk))) {
      sum += std::exp(log_term);
    }
    log_term += std::log((draws - count) * chance / ((count + 1) * (1 - chance)));
  }
  return sum;
}

TEST(SumTail, NeverUnderstatesABinomialTail) {
  for (const int draws : {1, 7, 100, 3000, 50'000}) {
    for (const double chance : {0.001, 0.05, 0.5, 0.97}) {
      for (const double risk : {0.4, 0.04, 1e-4}) {
        for (const double looseness : {1.0, 1.3}) {
          EXPECT_LE(
              chance_of_rejection(draws, chance, looseness * draws * chance * (1 - chance), risk),
              risk)
              << draws << " draws at " << chance;
        }
      }
    }
  }
}

TEST(SumTail, NearsTheTrueTailOfManyDraws) {
  EXPECT_GT(chance_of_rejection(50'000, 0.5, 12'500, 0.04), 0.03);
}

TEST(SumTail, AConstantStraysNowhere) {
  EXPECT_TRUE(is_beyond_chance(0, {}, 3));
  EXPECT_FALSE(is_beyond_chance(-1e-300, {}, 3));
}

}  // namespace
}  // namespace leakbound
