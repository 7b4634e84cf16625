#include "design/accuracy/accuracy.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <tuple>

#include "assignment/cases.h"

namespace leakbound {
namespace {

constexpr std::array kCriteria{"lift",        "max-lift", "ldp",        "l1",
                               "weighted-l1", "chi2",     "alpha-lift", "mi"};

// The useful value is the secret, a fair bit.
Counts fair_bit() { return counts_from({{50, 0}, {0, 50}}); }

void expect_least_loss(const AccurateMechanism& found, double least) {
  EXPECT_TRUE(found.optimal);
  EXPECT_NEAR(found.loss, least, 1e-6);
  EXPECT_LE(found.loss_lower_bound, least + 1e-12);
}

std::size_t entries_of(const Mechanism& mechanism) {
  std::size_t entries = 0;
  for (const KernelRow& row : mechanism.spec().kernel) {
    entries += row.outputs.size();
  }
  return entries;
}

// Flipping a fair bit with chance f gives lifts of 2f and 2(1 - f).
TEST(Accuracy, FlipsAFairBitAsRarelyAsEachCriterionAllows) {
  const auto solve = [](const char* name, double epsilon) {
    return solve_accuracy(fair_bit(), accuracy_problem(name, epsilon));
  };
  expect_least_loss(solve("lift", 0.5), std::exp(-0.5) / 2);
  expect_least_loss(solve("max-lift", 0.5), 1 - std::exp(0.5) / 2);
  expect_least_loss(solve("ldp", 1), 1 / (1 + std::exp(1)));
  expect_least_loss(solve("l1", 0.5), 0.25);
  expect_least_loss(solve("chi2", 0.5), 0.25);
  expect_least_loss(solve("weighted-l1", 0.25), 0.25);
  expect_least_loss(solve("alpha-lift", std::log((0.125 + 3.375) / 2) / 3), 0.25);
  expect_least_loss(solve("mi", 1 + 0.25 * std::log2(0.25) + 0.75 * std::log2(0.75)), 0.25);
  for (const char* name : kCriteria) {
    expect_least_loss(solve(name, 0), 0.5);
  }
}

// A uniform secret of three values that is changed with chance d has lifts 3(1 - d) and 3d / 2.
TEST(Accuracy, MeetsTheClosedFormsForThreeSecretValues) {
  const Counts counts = counts_from({{7, 0, 0}, {0, 7, 0}, {0, 0, 7}});
  const double d = 0.4;
  const double high = 3 * (1 - d);
  const double low = 3 * d / 2;
  const auto solve = [&](const char* name, double epsilon) {
    return solve_accuracy(counts, accuracy_problem(name, epsilon));
  };
  expect_least_loss(solve("chi2", std::sqrt((high * high + 2 * low * low) / 3 - 1)), d);
  expect_least_loss(
      solve("alpha-lift", std::log((std::pow(high, 3) + 2 * std::pow(low, 3)) / 3) / 3), d);
  expect_least_loss(solve("mi", (1 - d) * std::log2(high) + d * std::log2(low)), d);
}

// The common value's lift can hardly move, but it may still lie far below the rare values' lifts.
TEST(Accuracy, ARatioBindsASecretValueThatNearlyEveryRowHas) {
  const auto solve = [](std::uint64_t many) {
    return solve_accuracy(
        counts_from({{many, 2 * many, 10 * many, 12 * many, 12 * many, 12 * many, 10 * many},
                     {0, 1, 5, 6, 6, 6, 5},
                     {0, 0, 0, 0, 0, 3, 3}}),
        accuracy_problem("ldp", 0.126));
  };
  // The criterion rests on P(Y|s) alone, and the loss hardly feels the rare rows.
  const AccurateMechanism skewed = solve(100'000'000'000);
  EXPECT_TRUE(skewed.optimal);
  EXPECT_NEAR(skewed.loss, solve(100'000).loss, 1e-4);
}

// The two common values do best to meet at the last. The second value may not go there, and breaks
// the bound unless a trace of them stays behind with it.
TEST(Accuracy, ATinyOutputIsToppedUpByTheValuesThatMayMoveThere) {
  constexpr std::uint64_t kMany = 1'000'000'000'000;
  Problem problem = accuracy_problem("max-lift", 0.05);
  problem.loss = {.kind = LossKind::kCosts};
  for (const auto& [from, to, cost] :
       {std::tuple{0, 3, 0.01}, {1, 0, 0.27}, {2, 3, 0.049}, {3, 0, 0.052}}) {
    problem.loss.costs[{{value_name(from)}, {value_name(to)}}] = cost;
  }
  const Counts counts = counts_from({{kMany, 1, 2, 1}, {kMany, 1, 2, kMany}});
  expect_least_loss(solve_accuracy(counts, problem), 0.01 * 2 / 3);
}

// Seeing the secret, each P(Y|s) can be moved straight to a common distribution.
TEST(Accuracy, ObservedAccessMovesOnlyTheDifference) {
  Problem problem = accuracy_problem("lift", 0);
  problem.access = Access::kObserved;
  const Counts counts = counts_from({{60, 15}, {10, 15}});
  expect_least_loss(solve_accuracy(counts, problem), 0.25 * 0.4);
  problem.keep_distribution = true;
  expect_least_loss(solve_accuracy(counts, problem), 0.75 * 0.1 + 0.25 * 0.3);
}

TEST(Accuracy, CountsChangedCellsAndNotChangedRows) {
  Counts counts({"s", "a", "b"});
  counts.add({"0", "same", "left"});
  counts.add({"1", "same", "right"});
  Problem problem = accuracy_problem("lift", 0);
  problem.useful = {"a", "b"};
  const auto found = solve_accuracy(counts, problem);
  expect_least_loss(found, 0.25);
  EXPECT_NEAR(found.mechanism.certificate().unchanged.value(), 0.5, 1e-9);
  EXPECT_EQ(found.mechanism.spec().columns, problem.useful);
}

TEST(Accuracy, LeavesAColumnThatMeetsTheBoundAlone) {
  for (const char* name : kCriteria) {
    for (const Grid& grid : {Grid{{30, 20, 11}, {29, 21, 10}}, Grid{{3, 4, 5}}, Grid{{3}, {4}}}) {
      const auto found = solve_accuracy(counts_from(grid), accuracy_problem(name, 0.2));
      EXPECT_EQ(found.loss, 0);
      EXPECT_TRUE(found.optimal);
      EXPECT_EQ(entries_of(found.mechanism), grid.front().size());
    }
  }
}

TEST(Accuracy, TakesACheaperMoveEvenWhenPrivacyAsksForNone) {
  Problem problem = accuracy_problem("l1", 2);
  const Cells first{value_name(0)};
  const Cells second{value_name(1)};
  problem.loss = {.kind = LossKind::kCosts,
                  .costs = {{{first, first}, 3}, {{first, second}, 1}, {{second, first}, 1.5}}};
  const Counts counts = counts_from({{1, 1}, {0, 2}});
  const auto found = solve_accuracy(counts, problem);
  expect_least_loss(found, 0.25);
  EXPECT_EQ(entries_of(found.mechanism), 2);
  EXPECT_DOUBLE_EQ(least_possible_loss(problem, number_counts(counts, problem)), 0.25);

  // What leaves the first value must now be replaced, and an exchange still beats staying.
  problem.keep_distribution = true;
  expect_least_loss(solve_accuracy(counts, problem), 0.25 * 2.5);
  EXPECT_NEAR(least_possible_loss(problem, number_counts(counts, problem)), 0.25 * 2.5, 1e-9);
}

TEST(Accuracy, ScalesWithTheCosts) {
  std::mt19937_64 random(1);
  const Counts counts = counts_from(random_grid(random, 3, 6, 2));
  Problem problem = accuracy_problem("lift", 0.1);
  problem.loss = random_costs(random, 6, 100);
  const double loss = solve_accuracy(counts, problem).loss;
  for (const double factor : {1e-12, 1e12}) {
    Problem rescaled = problem;
    for (auto& [move, cost] : rescaled.loss.costs) {
      cost *= factor;
    }
    const auto found = solve_accuracy(counts, rescaled);
    EXPECT_TRUE(found.optimal);
    EXPECT_NEAR(found.loss / factor, loss, 1e-6);
  }
}

TEST(Accuracy, LossNeverRisesWithEpsilonOrAccess) {
  std::mt19937_64 random(2);
  for (std::size_t trial = 0; trial < 3 * kCriteria.size(); ++trial) {
    const Counts counts = counts_from(random_grid(random, 2 + trial % 3, 6, 3));
    double previous = 1;
    for (const double epsilon : {0.0, 1e-12, 1e-6, 0.01, 0.1, 1.0, 30.0, 1e300}) {
      Problem problem = accuracy_problem(kCriteria[trial % kCriteria.size()], epsilon);
      problem.keep_distribution = trial % 5 == 0;
      SCOPED_TRACE(testing::Message() << "trial " << trial << " at " << epsilon);
      const auto hidden = solve_accuracy(counts, problem);
      problem.access = Access::kObserved;
      const auto observed = solve_accuracy(counts, problem);
      EXPECT_TRUE(hidden.optimal && observed.optimal);
      EXPECT_LE(hidden.loss, previous + kOptimalGap);
      EXPECT_LE(observed.loss, hidden.loss + kOptimalGap);
      previous = hidden.loss;
    }
    EXPECT_LE(previous, kOptimalGap);
  }
}

TEST(Accuracy, CertifiesCountsOfTwelveDigits) {
  std::mt19937_64 random(3);
  constexpr std::array kEpsilons{0.0, 1e-12, 2e-9, 1e-5, 0.01, 0.5, 40.0};
  for (std::size_t trial = 0; trial < 400; ++trial) {
    SCOPED_TRACE(trial);
    const Counts counts = counts_from(random_grid(random, 2 + trial % 3, 2 + trial % 5, 12));
    Problem problem = accuracy_problem(kCriteria[random() % kCriteria.size()],
                                       kEpsilons[trial % kEpsilons.size()]);
    problem.access = random() % 3 == 0 ? Access::kObserved : Access::kHidden;
    problem.keep_distribution = random() % 3 == 0;
    const auto found = solve_accuracy(counts, problem);
    EXPECT_TRUE(audit(counts, found.mechanism.spec()).holds);
    EXPECT_NEAR(found.loss, loss_of(found.mechanism, problem), 1e-12);
    EXPECT_LE(found.loss_lower_bound, found.loss);
    // At a smaller bound the margin for rounding is itself a part of the gap.
    EXPECT_TRUE(found.optimal || problem.criterion.epsilon < 1e-5);
    EXPECT_LE(problem.keep_distribution ? distribution_error(found.mechanism) : 0, 1e-9);
  }
}

TEST(Accuracy, PoolingLosesNothing) {
  std::mt19937_64 random(4);
  for (std::size_t trial = 0; trial < 2 * kCriteria.size(); ++trial) {
    const Grid few = random_grid(random, 3, 4, 1);
    Grid grid = few;
    for (std::size_t s = 0; s < grid.size(); ++s) {
      for (std::size_t copy = 0; copy < 7; ++copy) {
        grid[s].push_back(few[s][copy % 4] * (copy + 2));
      }
    }
    Problem problem = accuracy_problem(kCriteria[trial / 2], 0.05);
    problem.access = trial % 2 == 0 ? Access::kObserved : Access::kHidden;
    problem.keep_distribution = trial % 3 == 0;
    const auto pooled = solve_accuracy(counts_from(grid), problem);
    // The same loss as a cost table, which is never pooled.
    problem.loss = random_costs(random, grid.front().size(), 100);
    for (auto& [move, cost] : problem.loss.costs) {
      cost = move.first == move.second ? 0 : 1;
    }
    const auto plain = solve_accuracy(counts_from(grid), problem);
    EXPECT_TRUE(pooled.optimal && plain.optimal);
    EXPECT_NEAR(pooled.loss, plain.loss, kOptimalGap);
    EXPECT_LE(problem.keep_distribution ? distribution_error(pooled.mechanism) : 0, 1e-9);
  }
}

TEST(Accuracy, SolvesThirtyThousandValuesThatPool) {
  std::mt19937_64 random(5);
  const Counts counts = counts_from(random_grid(random, 2, 30'000, 1));
  const auto found = solve_accuracy(counts, accuracy_problem("lift", 0.1));
  EXPECT_TRUE(found.optimal);
  EXPECT_GT(found.loss, 0);
  EXPECT_LT(entries_of(found.mechanism), 4 * 30'000);
}

// Too large for the simplex method alone, and small enough to solve in full for comparison.
class LargeAccuracy : public testing::TestWithParam<std::tuple<const char*, bool>> {
 protected:
  LargeAccuracy() : problem(accuracy_problem(std::get<0>(GetParam()), 0.02)) {
    std::mt19937_64 random(6);
    counts = counts_from(random_grid(random, 3, 90, 2));
    problem.loss.kind = LossKind::kDistance;
    problem.keep_distribution = std::get<1>(GetParam());
  }

  void expect_sound(const AccurateMechanism& found, const AccurateMechanism& best) const {
    EXPECT_TRUE(audit(counts, found.mechanism.spec()).holds);
    EXPECT_LE(found.loss_lower_bound, best.loss);
    EXPECT_GE(found.loss, best.loss_lower_bound);
    EXPECT_EQ(found.optimal,
              found.loss - found.loss_lower_bound <= kOptimalGap * std::max(found.loss, 1.0));
    EXPECT_LE(problem.keep_distribution ? distribution_error(found.mechanism) : 0, 1e-9);
  }

  Counts counts{{"s", "y"}};
  Problem problem;
};

TEST_P(LargeAccuracy, ASearchCutShortAnywhereIsCertifiedAndBounded) {
  int reports = 0;
  int polls = 0;
  const auto best = solve_accuracy(counts, problem,
                                   {.should_stop = [&] { return ++polls < 0; },
                                    .on_progress = [&](const Progress&) { ++reports; }});
  EXPECT_TRUE(best.optimal);
  EXPECT_GT(reports, 0);
  for (const int allowed : {0, 1, polls / 50, polls / 4, polls * 3 / 4, polls * 19 / 20}) {
    SCOPED_TRACE(allowed);
    int seen = 0;
    const auto found =
        solve_accuracy(counts, problem, {.should_stop = [&] { return ++seen > allowed; }});
    expect_sound(found, best);
    EXPECT_TRUE(allowed < polls / 2 || found.loss < 1.5 * best.loss);
  }
  const auto brief = solve_accuracy(counts, problem, {.effort = 1e-3, .threads = 1});
  expect_sound(brief, best);
  EXPECT_EQ(brief.mechanism.spec(),
            solve_accuracy(counts, problem, {.effort = 1e-3, .threads = 3}).mechanism.spec());
}

INSTANTIATE_TEST_SUITE_P(Criteria, LargeAccuracy,
                         testing::Combine(testing::Values("lift", "ldp", "chi2", "mi"),
                                          testing::Bool()));

}  // namespace
}  // namespace leakbound
