#include <gtest/gtest.h>

#include <array>
#include <atomic>

#include "leakbound/error.h"
#include "solver/tables.h"
#include "support/errors.h"

namespace leakbound {
namespace {

constexpr std::array kCriteria{"lift", "max-lift", "alpha-lift", "chi2", "l1", "ldp", "mi"};

TEST(HardTables, NoBoundIsBelowWhatASmallerEpsilonReaches) {
  for (int seed = 0; seed < 140; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const Counts counts = random_table({.secrets = 1 + random() % 4,
                                        .useful = 1 + random() % 7,
                                        .largest_count = 1e12,
                                        .degenerate = true},
                                       random);
    Problem problem =
        problem_of(kCriteria[seed % 7], 0, random() % 3 == 0 ? Access::kObserved : Access::kHidden,
                   random() % 4 == 0);
    double reached = 0;
    for (const double epsilon : {0.0, 1e-12, 1e-8, 1e-4, 0.5, 30.0, 1e300}) {
      problem.criterion.epsilon = epsilon;
      const Design found = design(counts, problem, {.effort = 0.005});
      EXPECT_TRUE(audit(counts, found.mechanism.spec()).holds);
      // Below this a mechanism may use the tolerance, which the bound does not count.
      if (epsilon > kSmallestExactBound) {
        EXPECT_GE(found.upper_bound_bits, reached - 1e-10) << epsilon;
      }
      reached = std::max(reached, bits(found));
    }
  }
}

// Such a bound is within the solver's tolerance, so its outputs can end up just outside.
TEST(HardTables, ATinyBoundKeepsAsMuchAsABoundOfZero) {
  const Counts counts = table_of({{16, 32, 224, 2, 11, 2, 55},
                                  {4, 8, 56, 42, 31, 2, 5},
                                  {1, 2, 14, 7, 4, 68, 5},
                                  {2, 4, 28, 1, 1, 7, 14},
                                  {13, 26, 183, 44, 1, 73, 14}});
  const double at_zero = bits(design(counts, problem_of("lift", 0, Access::kObserved)));
  for (const auto* criterion : {"lift", "max-lift", "ldp", "l1"}) {
    for (const double epsilon : {1e-10, 6.78e-10, 1e-9, 3e-9}) {
      EXPECT_GT(bits(design(counts, problem_of(criterion, epsilon, Access::kObserved))),
                at_zero - 1e-6)
          << criterion << " at " << epsilon;
    }
  }
}

TEST(HardTables, ManyPosteriorsOfATwoValuedSecretAreSolvedToOptimality) {
  std::mt19937_64 random(1);
  const Counts counts = random_table({.useful = 4000, .largest_count = 1000}, random);
  for (const Access access : {Access::kHidden, Access::kObserved}) {
    EXPECT_EQ(design(counts, problem_of("lift", 0.1, access)).status, Status::kOptimal);
  }
  const Design found = design(counts, problem_of("mi", 0.01));
  EXPECT_LE(found.upper_bound_bits - bits(found), 1e-3);
}

TEST(HardTables, ManySecretValuesStillGainFromALargerEpsilon) {
  std::mt19937_64 random(1);
  const Counts counts = random_table({.secrets = 40, .useful = 50}, random);
  const double private_bits = bits(design(counts, problem_of("lift", 0), {.effort = 0.01}));
  for (const auto* criterion : {"lift", "chi2", "mi"}) {
    const double epsilon = criterion == std::string("mi") ? 0.05 : 0.3;
    EXPECT_GT(bits(design(counts, problem_of(criterion, epsilon), {.effort = 0.03})),
              private_bits + 0.5)
        << criterion;
  }
}

TEST(HardTables, TheMechanismDoesNotDependOnTheThreads) {
  std::mt19937_64 random(2);
  // The larger one is solved in blocks.
  for (const std::size_t useful : {60, 700}) {
    const Counts counts = random_table({.secrets = 4, .useful = useful}, random);
    for (const auto* criterion : {"lift", "chi2"}) {
      const Design one = design(counts, problem_of(criterion, 0.2), {.effort = 0.03, .threads = 1});
      const Design three =
          design(counts, problem_of(criterion, 0.2), {.effort = 0.03, .threads = 3});
      EXPECT_TRUE(one.mechanism.spec() == three.mechanism.spec());
      EXPECT_EQ(one.upper_bound_bits, three.upper_bound_bits);
    }
  }
}

TEST(HardTables, ASearchStoppedAtAnyPointIsCertifiedAndBounded) {
  std::mt19937_64 random(3);
  for (const std::size_t secrets : {2, 4}) {
    const Counts counts = random_table({.secrets = secrets, .useful = 25}, random);
    for (const Access access : {Access::kHidden, Access::kObserved}) {
      const Problem problem = problem_of(secrets == 2 ? "mi" : "lift", 0.05, access);
      const double best = bits(design(counts, problem));
      for (const int polls : {0, 3, 10, 30, 100, 300}) {
        std::atomic<int> left = polls;
        const Design stopped =
            design(counts, problem, {.should_stop = [&] { return left-- <= 0; }});
        EXPECT_EQ(stopped.cut_short, left < 0);
        EXPECT_TRUE(audit(counts, stopped.mechanism.spec()).holds);
        EXPECT_GE(stopped.upper_bound_bits, best - 1e-10);
      }
    }
  }
}

TEST(HardTables, ASearchStoppedAtOnceLeavesASmallKernel) {
  // Small counts give hundreds of classes, each of many values.
  std::mt19937_64 random(1);
  const Counts counts = random_table({.secrets = 3, .useful = 3000, .largest_count = 4}, random);
  const Design found = design(counts, problem_of("lift", 0.1), {.time_limit_seconds = 0});
  EXPECT_TRUE(found.cut_short);
  for (const KernelRow& row : found.mechanism.spec().kernel) {
    ASSERT_EQ(row.outputs.size(), 1U);
  }
}

TEST(HardTables, RealValuesThatPoolLeaveASparseKernel) {
  std::mt19937_64 random(1);
  Counts counts = random_table({.useful = 300, .largest_count = 6}, random);
  for (int y = 0; y < 3000; ++y) {
    counts.add({std::to_string(y % 3 / 2), "rare " + std::to_string(y), "0"});
  }
  Problem problem = problem_of("lift", 0.02);
  problem.utility = Utility::kAccuracy;
  const Design found = design(counts, problem);
  EXPECT_EQ(found.status, Status::kOptimal);
  std::size_t entries = 0;
  for (const KernelRow& row : found.mechanism.spec().kernel) {
    entries += row.outputs.size();
  }
  EXPECT_LT(entries, 5 * found.mechanism.spec().kernel.size());
}

TEST(HardTables, TooManySecretValuesAreRefusedWithAdvice) {
  std::mt19937_64 random(1);
  const Counts counts = random_table({.secrets = 257, .useful = 2}, random);
  EXPECT_TRUE(fails_with<InputError>([&] { design(counts, problem_of("lift", 0.1)); },
                                     {"257 different numbers", "256", "--quantiles"}));
}

}  // namespace
}  // namespace leakbound
