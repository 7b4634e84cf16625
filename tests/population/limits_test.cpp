#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "certify/confidence_set.h"
#include "certify/population.h"
#include "population/tables.h"

namespace leakbound::certify {
namespace {

double chance(std::uint64_t units) {
  return static_cast<double>(units) / static_cast<double>(kCertain);
}

double binomial(int n, int c, double p) {
  return std::exp(std::lgamma(n + 1) - std::lgamma(c + 1) - std::lgamma(n - c + 1) +
                  c * std::log(p) + (n - c) * std::log1p(-p));
}

/// The exact chances that the lower and the upper limit miss `p`.
std::pair<double, double> misses(const std::vector<Limits>& by_count, double p) {
  const int n = static_cast<int>(by_count.size()) - 1;
  std::pair<double, double> total;
  for (int c = 0; c <= n; ++c) {
    total.first += chance(by_count[c].low) > p ? binomial(n, c, p) : 0;
    total.second += chance(by_count[c].high) < p ? binomial(n, c, p) : 0;
  }
  return total;
}

TEST(MeanLimits, MissNoMoreOftenThanAllowedAndAreNotMuchWider) {
  for (const int n : {1, 2, 7, 60, 400}) {
    for (const double risk : {0.4, 0.01}) {
      std::vector<Limits> plain;
      std::vector<Limits> shared;
      for (int c = 0; c <= n; ++c) {
        const Draws draws{static_cast<std::uint64_t>(n), static_cast<long double>(c)};
        plain.push_back(mean_limits(draws, risk));
        shared.push_back(share_limits(draws, risk));
      }
      // A limit misses most often just beyond itself.
      for (int c = 0; c < n; c += 1 + n / 20) {
        const double above = chance(plain[c].high) + 1e-12;
        EXPECT_LE(misses(plain, above).second, risk);
        EXPECT_GE(misses(plain, above).second, risk / 2);
        EXPECT_LE(misses(plain, chance(plain[c + 1].low) - 1e-12).first, risk);
        const double high = chance(shared[c].high) + 1e-12;
        EXPECT_LE(misses(shared, high).second, risk * high);
        const double low = std::max(chance(shared[c + 1].low) - 1e-12, 1e-15);
        EXPECT_LE(misses(shared, low).first, risk * low);
      }
    }
  }
}

// Draws of 0.3, or now and then of 1: their spread can look far smaller than it is.
TEST(MeanLimits, UseTheSpreadOfTheDrawsWithoutMissingMoreOften) {
  constexpr int kDraws = 300;
  const auto limits_at = [](int ones) {
    const long double rest = kDraws - ones;
    return share_limits({kDraws, ones + 0.3L * rest, false, ones + 0.09L * rest}, 0.2);
  };
  for (const double p : {0.003, 0.01, 0.02, 0.04, 0.1, 0.5, 0.97}) {
    const double mean = p + 0.3 * (1 - p);
    std::pair<double, double> missed;
    for (int ones = 0; ones <= kDraws; ++ones) {
      const Limits limits = limits_at(ones);
      missed.first += chance(limits.low) > mean ? binomial(kDraws, ones, p) : 0;
      missed.second += chance(limits.high) < mean ? binomial(kDraws, ones, p) : 0;
    }
    EXPECT_LE(std::max(missed.first, missed.second), 0.2 * mean);
  }
  const Limits blind = share_limits({kDraws, 0.3L * kDraws, false}, 0.2);
  EXPECT_LT(limits_at(0).high - limits_at(0).low, (blind.high - blind.low) * 2 / 3);
}

TEST(MeanLimits, HaveTheClosedFormAtTheEnds) {
  for (const bool is_binary : {true, false}) {
    const Limits none = mean_limits({100, 0, is_binary}, 0.05);
    EXPECT_EQ(none.low, 0U);
    EXPECT_NEAR(chance(none.high), 1 - std::pow(0.05, 0.01), 1e-9);
    const Limits all = mean_limits({100, 100, is_binary}, 0.05);
    EXPECT_NEAR(chance(all.low), std::pow(0.05, 0.01), 1e-9);
    EXPECT_EQ(all.high, kCertain);
  }
}

TEST(MeanLimits, SurroundTheMeanOfAnyNumberOfDraws) {
  const Limits limits = share_limits({1ULL << 63U, 0x1p61L}, 0.05);
  EXPECT_LT(limits.low, kCertain / 4);
  EXPECT_GT(limits.high, kCertain / 4);
  EXPECT_LT(chance(limits.high - limits.low), 1e-6);
}

bool within(Limits limits, double value) {
  return chance(limits.low) <= value + 1e-15 && value - 1e-15 <= chance(limits.high);
}

/// Whether `set` holds the part of `population` that has one of the inputs, which are (y, t).
bool holds(const ConfidenceSet& set, const Counts& population, const Inputs& inputs) {
  std::vector<std::vector<double>> masses(2, std::vector<double>(inputs.tuples.size()));
  std::vector<double> totals(2);
  for (const auto& [cells, weight] : population) {
    const auto input = std::ranges::find(inputs.tuples, Cells{cells[1], cells[2]});
    if (input != inputs.tuples.end()) {
      const std::size_t s = cells[0] == "s1" ? 1 : 0;
      masses[s][input - inputs.tuples.begin()] += weight.to_double();
      totals[s] += weight.to_double();
    }
  }
  bool all = set.groupings.size() == 2;
  for (std::size_t s = 0; s < 2; ++s) {
    all = all && within(set.prior[s], totals[s] / (totals[0] + totals[1]));
    for (const auto& [group_of, chances] : set.groupings) {
      std::vector<double> groups(chances[s].size());
      for (std::size_t x = 0; x < inputs.tuples.size(); ++x) {
        all = all && within(set.inputs[s][x], masses[s][x] / totals[s]);
        groups[group_of[x]] += masses[s][x] / totals[s];
      }
      all = all && std::ranges::equal(chances[s], groups, within);
    }
  }
  return all;
}

// Much of one secret value is spread over values so rare that a sample lacks most of them.
TEST(ConfidenceSet, HoldsTheCoveredPopulationUnderBothWeightings) {
  Counts population = random_table(1, 2, 3, 10);
  for (int rare = 0; rare < 500; ++rare) {
    population.add({"s0", "rare" + std::to_string(rare), "t0", "2.25"});
  }
  const Counts weighted = survey_weighted(population, "w");
  SearchRandom random(2);
  int missed = 0;
  for (int trial = 0; trial < 20; ++trial) {
    const Counts sample = sample_of(population, 1200, random);
    Inputs inputs{{"y", "t"}, {}, {"y", "t"}};
    for (const auto& [cells, weight] : sample.select({"y", "t"})) {
      inputs.tuples.push_back(cells);
    }
    const auto sets = confidence_sets(samples_of(sample, {"s"}, inputs, "w"), 0.9);
    missed += holds(sets[0], population, inputs) && holds(sets[1], weighted, inputs) ? 0 : 1;
  }
  EXPECT_LE(missed, 2);
}

}  // namespace
}  // namespace leakbound::certify
