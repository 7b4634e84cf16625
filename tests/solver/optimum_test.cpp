#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "solver/brute_force.h"
#include "solver/tables.h"

namespace leakbound {
namespace {

constexpr std::array kPolytopeCriteria{"lift", "max-lift", "l1", "ldp"};
constexpr std::array kCurvedCriteria{"chi2", "alpha-lift", "mi"};
constexpr std::array kEpsilons{0.0, 0.01, 0.1, 0.25, 0.6, 1.5};
// The accuracy of the reference program.
constexpr double kReferenceError = 2e-8;

void expect_optimal(const Counts& counts, const Problem& problem) {
  const double optimum = optimum_by_listing(counts, problem);
  const Design found = design(counts, problem);
  EXPECT_EQ(found.status, Status::kOptimal);
  EXPECT_NEAR(bits(found), optimum, kOptimalGap);
  EXPECT_GE(found.upper_bound_bits, optimum - kReferenceError);
  // With no work to speak of, the answer is poor but the bound must still hold.
  for (const double effort : {1e-9, 2e-5, 1e-4}) {
    const Design hurried = design(counts, problem, {.effort = effort});
    EXPECT_LE(bits(hurried), optimum + kOptimalGap);
    EXPECT_GE(hurried.upper_bound_bits, optimum - kReferenceError) << "effort " << effort;
  }
}

void compare_with_listing(int cases, Access access, bool with_target) {
  const bool is_observed = access == Access::kObserved;
  for (int seed = 0; seed < cases; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const Counts counts = random_table({.secrets = 2 + random() % (is_observed ? 2 : 3),
                                        .useful = 2 + random() % (is_observed ? 3 : 6),
                                        .targets = 2 + random() % 2,
                                        .degenerate = random() % 2 == 0},
                                       random);
    expect_optimal(counts, problem_of(kPolytopeCriteria[seed % 4], kEpsilons[random() % 6], access,
                                      with_target));
  }
}

TEST(Optimum, MatchesVertexListingWithHiddenAccess) {
  compare_with_listing(200, Access::kHidden, false);
}
TEST(Optimum, MatchesVertexListingWithATarget) { compare_with_listing(100, Access::kHidden, true); }
TEST(Optimum, MatchesVertexListingWithObservedAccess) {
  compare_with_listing(120, Access::kObserved, false);
}
TEST(Optimum, MatchesVertexListingWithObservedAccessAndATarget) {
  compare_with_listing(60, Access::kObserved, true);
}

TEST(Optimum, MatchesVertexListingWithSeparateBoundsOnLift) {
  for (int seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    Problem problem = problem_of("lift", 0.6, seed % 3 == 0 ? Access::kObserved : Access::kHidden);
    (seed % 2 == 0 ? problem.criterion.epsilon_lower : problem.criterion.epsilon_upper) =
        kEpsilons[random() % 4];
    expect_optimal(random_table({.secrets = 2 + random() % 2, .degenerate = true}, random),
                   problem);
  }
}

TEST(Optimum, IsNoWorseThanAGridForCurvedCriteria) {
  for (int seed = 0; seed < 72; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const bool is_observed = seed % 4 == 3;
    const std::size_t secrets = 2 + random() % 2;
    const Counts counts = random_table(
        {.secrets = secrets, .useful = is_observed ? 2U : 4U, .degenerate = random() % 2 == 0},
        random);
    const Problem problem =
        problem_of(kCurvedCriteria[seed % 3], seed % 3 == 0 ? 0.3 : 0.03,
                   is_observed ? Access::kObserved : Access::kHidden, random() % 3 == 0);
    const double reachable = best_on_grid(counts, problem, is_observed ? 9 : 20);
    const Design found = design(counts, problem);
    EXPECT_GE(bits(found), reachable - kOptimalGap);
    if (secrets == 2) {
      EXPECT_LE(found.upper_bound_bits - bits(found),
                problem.criterion.name == "mi" ? 1e-3 : kOptimalGap);
    }
    // A bound is never shown below its own utility, so only a hurried one can be caught out.
    for (const double effort : {1e-9, 2e-5, 1e-4, 1e-3}) {
      EXPECT_GE(design(counts, problem, {.effort = effort}).upper_bound_bits,
                bits(found) - kReferenceError);
    }
  }
}

TEST(Optimum, NeverFallsAsEpsilonGrowsOrAccessWidens) {
  for (int seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const Counts counts =
        random_table({.secrets = 2 + random() % 4, .useful = 9, .degenerate = true}, random);
    std::array<double, 2> before{};
    for (const double epsilon : kEpsilons) {
      const Design hidden = design(counts, problem_of(kPolytopeCriteria[seed % 4], epsilon));
      const Design observed =
          design(counts, problem_of(kPolytopeCriteria[seed % 4], epsilon, Access::kObserved));
      ASSERT_EQ(hidden.status, Status::kOptimal);
      ASSERT_EQ(observed.status, Status::kOptimal);
      EXPECT_GE(bits(hidden), before[0] - kOptimalGap);
      EXPECT_GE(bits(observed), std::max(before[1], bits(hidden)) - kOptimalGap);
      before = {bits(hidden), bits(observed)};
    }
  }
}

TEST(Optimum, IsProvenAtSevenSecretByEighteenUsefulValues) {
  for (int seed = 0; seed < 12; ++seed) {
    std::mt19937_64 random(seed);
    const Counts counts = random_table(
        {.secrets = 7, .useful = 18, .targets = 3, .degenerate = seed % 2 == 0}, random);
    const Problem problem =
        problem_of(kPolytopeCriteria[seed % 4], 0.25, Access::kHidden, seed >= 8);
    EXPECT_EQ(design(counts, problem).status, Status::kOptimal) << seed;
  }
}

TEST(Optimum, IsProvenWithObservedAccessAtEightSecretValues) {
  std::mt19937_64 random(1);
  const Counts counts = random_table({.secrets = 8, .useful = 8, .degenerate = true}, random);
  for (const auto* criterion : kPolytopeCriteria) {
    EXPECT_EQ(design(counts, problem_of(criterion, 0.25, Access::kObserved)).status,
              Status::kOptimal)
        << criterion;
  }
}

TEST(Optimum, AlphaLiftTendsToMaxLiftFromAbove) {
  for (const std::size_t secrets : {2, 4}) {
    std::mt19937_64 random(secrets);
    const Counts counts = random_table({.secrets = secrets, .useful = 8}, random);
    const double limit = bits(design(counts, problem_of("max-lift", 0.1)));
    Problem problem = problem_of("alpha-lift", 0.1);
    for (const double alpha : {1e3, 1e6, 1e9, 1e300}) {
      problem.criterion.alpha = alpha;
      const double kept = bits(design(counts, problem));
      EXPECT_GE(kept, limit - kOptimalGap) << secrets << ' ' << alpha;
      EXPECT_LE(kept, limit + 0.05) << secrets << ' ' << alpha;
    }
  }
}

TEST(Optimum, KeepsTheBitThatIsIndependentOfTheSecret) {
  // Y is the secret and a fair coin.
  const Counts counts = table_of({{5, 5, 0, 0}, {0, 0, 5, 5}});
  for (const auto* criterion : {"lift", "max-lift", "alpha-lift", "chi2", "l1", "ldp", "mi"}) {
    EXPECT_NEAR(bits(design(counts, problem_of(criterion, 0))), 1, 1e-8) << criterion;
  }
  // Each bit that may leak is one more bit kept.
  EXPECT_NEAR(bits(design(counts, problem_of("mi", 0.25))), 1.25, 1e-6);
}

}  // namespace
}  // namespace leakbound
