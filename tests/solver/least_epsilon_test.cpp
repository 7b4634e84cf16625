#include <gtest/gtest.h>

#include <cmath>

#include "solver/tables.h"
#include "support/errors.h"

namespace leakbound {
namespace {

double epsilon_of(const LeastEpsilon& found) {
  return found.design.mechanism.spec().criterion.epsilon;
}

TEST(LeastEpsilon, InvertsDesign) {
  std::mt19937_64 random(1);
  const Counts counts = random_table({.secrets = 3, .useful = 6}, random);
  for (const auto* criterion : {"lift", "max-lift", "l1", "ldp"}) {
    for (const double epsilon : {0.003, 0.17}) {
      const double goal = bits(design(counts, problem_of(criterion, epsilon)));
      const LeastEpsilon found = least_epsilon(counts, problem_of(criterion, 0), goal);
      EXPECT_GE(bits(found.design), goal);
      EXPECT_NEAR(epsilon_of(found), epsilon, 1e-4 * epsilon) << criterion;
      EXPECT_LE(found.epsilon_lower_bound, epsilon);
      EXPECT_GE(found.epsilon_lower_bound, 0.95 * epsilon) << criterion;
    }
  }
}

TEST(LeastEpsilon, IsZeroForWhatCostsNothing) {
  const Counts counts = table_of({{5, 5, 0, 0}, {0, 0, 5, 5}});
  EXPECT_EQ(epsilon_of(least_epsilon(counts, problem_of("lift", 0), 0.9)), 0);
  EXPECT_EQ(epsilon_of(least_epsilon(counts, problem_of("lift", 0), 1)), 0);
}

TEST(LeastEpsilon, IsTheRawLeakageForEverything) {
  const Counts counts = table_of({{6, 4}, {4, 6}});
  EXPECT_NEAR(epsilon_of(least_epsilon(counts, problem_of("lift", 0), 1)), std::log(1.25), 1e-4);
  EXPECT_TRUE(
      fails_with([&] { least_epsilon(counts, problem_of("lift", 0), 1.01); }, {"1.01", "only 1"}));
}

TEST(LeastEpsilon, SaysSoWhenStoppedBeforeTheGoalIsReached) {
  const Counts counts = table_of({{6, 4, 0}, {4, 6, 1}, {1, 0, 9}});
  EXPECT_TRUE(fails_with<Error>(
      [&] { least_epsilon(counts, problem_of("lift", 0), 1, {.time_limit_seconds = 0}); },
      {"stopped before"}));
}

TEST(LeastEpsilon, PassesOverBoundsAtWhichTheDemandsConflict) {
  // With every move forbidden, only a bound that the raw column meets will do.
  Problem problem = problem_of("l1", 0);
  problem.utility = Utility::kAccuracy;
  problem.loss = {.kind = LossKind::kCosts, .costs = {{{{"0"}, {"1"}}, HUGE_VAL}}};
  EXPECT_NEAR(epsilon_of(least_epsilon(table_of({{6, 4}, {4, 6}}), problem, 0.5)), 0.2, 1e-4);
}

}  // namespace
}  // namespace leakbound
