#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "audit/released/least_leakage.h"

namespace leakbound {
namespace {

/// The distribution of the number of successes.
std::vector<double> successes_of(const std::vector<double>& chances) {
  std::vector<double> mass{1};
  for (const double chance : chances) {
    mass.push_back(0);
    for (std::size_t x = mass.size(); x-- > 0;) {
      mass[x] = mass[x] * (1 - chance) + (x > 0 ? mass[x - 1] * chance : 0);
    }
  }
  return mass;
}

TEST(ChanceLimits, SolveTheirEquations) {
  // With no success (1 - q)^n = risk q / 2, and with no failure q^n = risk q / 2.
  const Limits none = chance_limits(0, 50, 0.1);
  EXPECT_EQ(none.lower, 0);
  EXPECT_NEAR(std::pow(1 - none.upper, 50), 0.05 * none.upper, 1e-12);
  const Limits all = chance_limits(50, 50, 0.1);
  EXPECT_NEAR(all.lower, std::pow(0.05, 1.0 / 49), 1e-12);
  EXPECT_EQ(all.upper, 1);
  EXPECT_EQ(chance_limits(1, 50, 0.1).lower, 0);
}

TEST(ChanceLimits, StayNearTheNormalOnesForHugeCounts) {
  // Each tail is 0.025, at 1.96 standard deviations; bounding it costs a little.
  const double deviation = 0.5e-6;
  const Limits limits = chance_limits(500'000'000'000, 1'000'000'000'000, 0.1);
  EXPECT_NEAR((0.5 - limits.lower) / deviation, 2.01, 0.05);
  EXPECT_NEAR((limits.upper - 0.5) / deviation, 2.01, 0.05);
}

TEST(ChanceLimits, MissNoMoreOftenThanStatedWhateverTheTrials) {
  constexpr double kRisk = 0.2;
  std::mt19937_64 random(1);
  double worst = 0;
  for (const std::size_t trials : {1, 2, 3, 10, 150}) {
    std::vector<Limits> limits;
    for (std::size_t x = 0; x <= trials; ++x) {
      limits.push_back(chance_limits(x, trials, kRisk));
    }
    for (int round = 0; round < 200; ++round) {
      std::uniform_real_distribution<double> uniform;
      std::vector chances(trials, std::pow(uniform(random), 1 + round % 5));
      double mean = 0;
      for (double& chance : chances) {
        chance = round % 2 == 0 ? chance : std::pow(uniform(random), 1 / chance - 1);
        mean += chance / static_cast<double>(trials);
      }
      const std::vector<double> mass = successes_of(chances);
      double missed = 0;
      for (std::size_t x = 0; x <= trials; ++x) {
        missed += mean < limits[x].lower || mean > limits[x].upper ? mass[x] : 0;
      }
      EXPECT_LE(missed, kRisk * mean);
      worst = mean > 0 ? std::max(worst, missed / (kRisk * mean)) : worst;
    }
  }
  EXPECT_GT(worst, 0.8);  // Nor are they needlessly wide.
}

/// lift, rise, fall, alpha-lift at 3, chi, l1, weighted l1, ldp and nats, from their definitions.
std::vector<double> measures(const std::vector<double>& prior, const std::vector<double>& chances) {
  double mean = 0;
  for (std::size_t s = 0; s < prior.size(); ++s) {
    mean += prior[s] * chances[s];
  }
  std::vector<double> m(9);
  for (std::size_t s = 0; s < prior.size(); ++s) {
    const double lift = chances[s] / mean;
    m[1] = std::max(m[1], std::log(lift));
    m[2] = std::max(m[2], -std::log(lift));
    m[3] += prior[s] * lift * lift * lift;
    m[4] += prior[s] * (lift - 1) * (lift - 1);
    m[5] += prior[s] * std::abs(lift - 1);
    m[8] += prior[s] * chances[s] * std::log(lift);
  }
  return {std::max(m[1], m[2]), m[1],        m[2], std::log(m[3]) / 3, std::sqrt(m[4]), m[5],
          mean * m[5],          m[1] + m[2], m[8]};
}

std::vector<double> least_on_a_grid(const std::vector<double>& prior,
                                    const std::vector<Limits>& box) {
  constexpr int kSteps = 16;
  std::vector<double> least(9, INFINITY);
  for (int point = 0; point < kSteps * kSteps * kSteps; ++point) {
    std::vector<double> chances;
    int digits = point;
    for (const Limits& side : box) {
      chances.push_back(side.lower + (side.upper - side.lower) * (digits % kSteps) / (kSteps - 1));
      digits /= kSteps;
    }
    const std::vector<double> here = measures(prior, chances);
    for (std::size_t i = 0; i < least.size(); ++i) {
      least[i] = std::min(least[i], here[i]);
    }
  }
  return least;
}

TEST(LeastLeakage, IsTheLeastInTheBox) {
  std::mt19937_64 random(2);
  std::uniform_real_distribution<double> uniform(0.1, 0.45);
  for (int round = 0; round < 40; ++round) {
    std::vector prior{uniform(random), uniform(random)};
    prior.push_back(1 - prior[0] - prior[1]);
    std::vector<Limits> box(3);
    for (Limits& side : box) {
      side.lower = uniform(random);
      side.upper = side.lower + uniform(random) / 3;
    }
    const LeastLeakage l = least_leakage(prior, box, 3);
    const std::vector found{l.lift, l.rise,        l.fall, l.alpha_lift, l.chi,
                            l.l1,   l.weighted_l1, l.ldp,  l.nats};
    const std::vector<double> grid = least_on_a_grid(prior, box);
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_LE(found[i], grid[i] + 1e-9) << round << ' ' << i;
      EXPECT_GE(found[i], grid[i] - 0.03) << round << ' ' << i;
    }
  }
}

}  // namespace
}  // namespace leakbound
