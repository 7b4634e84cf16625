#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <random>
#include <vector>

#include "assignment/cases.h"
#include "assignment/exact_optimum.h"
#include "design/core/finish.h"
#include "support/errors.h"

namespace leakbound {
namespace {

Problem random_linear_problem(std::mt19937_64& random, std::size_t values) {
  constexpr std::array kNames{"lift", "max-lift", "ldp", "l1", "weighted-l1"};
  constexpr std::array kEpsilons{0.0, 0x1p-20, 0x1p-6, 0.125, 0.5, 2.0};
  const char* name = kNames[random() % kNames.size()];
  Problem problem = accuracy_problem(name, kEpsilons[random() % kEpsilons.size()]);
  problem.access = values < 4 && random() % 2 == 0 ? Access::kObserved : Access::kHidden;
  problem.keep_distribution = random() % 3 == 0;
  const auto kind = random() % 4;
  if (kind == 0) {
    problem.loss.kind = LossKind::kDistance;
  } else if (kind > 1) {
    problem.loss = random_costs(random, values, 55);
  }
  return problem;
}

void expect_optimum(const Counts& counts, const Problem& problem, double least) {
  const auto found = solve_accuracy(counts, problem);
  EXPECT_TRUE(found.optimal);
  EXPECT_NEAR(found.loss, least, kOptimalGap * std::max(least, 1.0));
  EXPECT_LE(found.loss_lower_bound, least + 1e-13);
  // A forbidden move, however rare, would make this infinite.
  EXPECT_NEAR(loss_of(found.mechanism, problem), found.loss, 1e-12);
  EXPECT_LE(problem.keep_distribution ? distribution_error(found.mechanism) : 0, 1e-9);
  EXPECT_LE(solve_accuracy(counts, problem, {.effort = 1e-5}).loss_lower_bound, least + 1e-13);
}

TEST(Optimum, MatchesTheExactLinearProgram) {
  std::mt19937_64 random(1);
  int conflicts = 0;
  for (std::size_t trial = 0; trial < 300; ++trial) {
    SCOPED_TRACE(trial);
    const std::size_t values = 2 + random() % 3;
    const Grid grid = random_grid(random, 2 + random() % 2, values, trial % 4 == 0 ? 4 : 1);
    const Problem problem = random_linear_problem(random, values);
    if (const auto least = exact_least_loss(grid, problem)) {
      expect_optimum(counts_from(grid), problem, *least);
    } else {
      ++conflicts;
      EXPECT_TRUE(fails_with<ConflictingDemands>(
          [&] { solve_accuracy(counts_from(grid), problem); }, {"no mechanism meets"}));
    }
  }
  EXPECT_GT(conflicts, 10);
}

// Whether two outputs meet a curved criterion, where first[y] is the chance that y gives the first.
bool meets(const Grid& grid, const Criterion& criterion, const std::array<double, 2>& first) {
  double total = 0;
  for (const auto& row : grid) {
    total += static_cast<double>(row[0] + row[1]);
  }
  double bits = 0;
  for (const auto& kernel : {first, std::array{1 - first[0], 1 - first[1]}}) {
    std::vector<double> joint;
    double chance = 0;
    for (const auto& row : grid) {
      chance += joint.emplace_back(
          (static_cast<double>(row[0]) * kernel[0] + static_cast<double>(row[1]) * kernel[1]) /
          total);
    }
    double moment = 0;
    for (std::size_t s = 0; s < grid.size(); ++s) {
      const double prior = static_cast<double>(grid[s][0] + grid[s][1]) / total;
      const double lift = joint[s] / prior / chance;
      moment += joint[s] > 0 ? prior * std::pow(lift, criterion.alpha.value_or(2)) : 0;
      bits += joint[s] > 0 ? joint[s] * std::log2(lift) : 0;
    }
    if ((criterion.name == "chi2" && moment - 1 > criterion.epsilon * criterion.epsilon) ||
        (criterion.alpha && std::log(moment) / *criterion.alpha > criterion.epsilon)) {
      return false;
    }
  }
  return criterion.name != "mi" || bits <= criterion.epsilon;
}

// Tries a grid of chances for keeping the first value, and bisects for how rarely the second value
// can then change. Equal chances leak nothing, and the feasible set is convex.
double searched_least_loss(const Grid& grid, const Criterion& criterion) {
  std::array<double, 2> mass{};
  for (const auto& row : grid) {
    mass = {mass[0] + static_cast<double>(row[0]), mass[1] + static_cast<double>(row[1])};
  }
  double least = 1;
  constexpr int kSteps = 500;
  for (int step = 0; step <= kSteps; ++step) {
    const double stays = static_cast<double>(step) / kSteps;
    double feasible = stays;
    double infeasible = 0;
    for (int halving = 0; halving < 25; ++halving) {
      const double middle = (feasible + infeasible) / 2;
      (meets(grid, criterion, {stays, middle}) ? feasible : infeasible) = middle;
    }
    least = std::min(least, (mass[0] * (1 - stays) + mass[1] * feasible) / (mass[0] + mass[1]));
  }
  return least;
}

TEST(Optimum, MatchesASearchUnderCurvedCriteria) {
  std::mt19937_64 random(2);
  for (const char* name : {"chi2", "alpha-lift", "mi"}) {
    for (std::size_t trial = 0; trial < 6; ++trial) {
      SCOPED_TRACE(testing::Message() << name << ' ' << trial);
      const Grid grid = random_grid(random, 2 + trial % 3, 2, 2);
      const Problem problem = accuracy_problem(name, trial % 2 == 0 ? 0.02 : 0.15);
      const double searched = searched_least_loss(grid, problem.criterion);
      const auto found = solve_accuracy(counts_from(grid), problem);
      EXPECT_TRUE(found.optimal);
      EXPECT_LE(found.loss_lower_bound, searched + 1e-13);
      EXPECT_LE(found.loss, searched + kOptimalGap);
      // The search's grid has steps of 0.002.
      EXPECT_GE(found.loss, searched - 0.002);
    }
  }
}

// A curved criterion with forbidden moves has no start that leaks nothing.
TEST(Optimum, ClosesTheGapUnderCurvedCriteriaWithForbiddenMoves) {
  std::mt19937_64 random(3);
  int solved = 0;
  for (std::size_t trial = 0; trial < 60; ++trial) {
    SCOPED_TRACE(trial);
    const Counts counts = counts_from(random_grid(random, 4, 6, 2));
    Problem problem = accuracy_problem(std::array{"chi2", "alpha-lift", "mi"}[trial % 3], 0.4);
    problem.loss = random_costs(random, 6, 45);
    problem.keep_distribution = trial % 2 == 0;
    try {
      const auto found = solve_accuracy(counts, problem);
      EXPECT_TRUE(found.optimal);
      EXPECT_NEAR(loss_of(found.mechanism, problem), found.loss, 1e-12);
      ++solved;
    } catch (const ConflictingDemands& conflict) {
      EXPECT_TRUE(std::string(conflict.what()).starts_with("no mechanism meets"));
    }
  }
  EXPECT_GT(solved, 20);
}

// The least loss when only the values in `released`, a set of bits, may be outputs.
double exact_loss_releasing(const Grid& grid, Problem problem, unsigned released) {
  const std::size_t values = grid.front().size();
  const Problem original = problem;
  problem.loss.kind = LossKind::kCosts;
  for (std::size_t move = 0; move < values * values; ++move) {
    const Cells from{value_name(move / values)};
    const Cells to{value_name(move % values)};
    problem.loss.costs[{from, to}] =
        ((released >> (move % values)) & 1U) != 0 ? move_cost(original, from, to) : HUGE_VAL;
  }
  return exact_least_loss(grid, problem).value();
}

TEST(Optimum, TriesEveryChoiceOfValuesUnderASmallCap) {
  std::mt19937_64 random(4);
  for (std::size_t trial = 0; trial < 10; ++trial) {
    const Grid grid = random_grid(random, 2, 4, 1);
    Problem problem = accuracy_problem("weighted-l1", 0x1p-5);
    problem.criterion.max_outputs = 2;
    problem.loss.kind = trial % 2 == 0 ? LossKind::kDistance : LossKind::kChanged;
    double least = HUGE_VAL;
    for (const unsigned pair : {3, 5, 6, 9, 10, 12}) {
      least = std::min(least, exact_loss_releasing(grid, problem, pair));
    }
    expect_optimum(counts_from(grid), problem, least);
  }
}

TEST(Optimum, ClaimsNoMoreThanIsProvenUnderALargerCap) {
  std::mt19937_64 random(5);
  const Counts counts = counts_from(random_grid(random, 2, 30, 1));
  Problem problem = accuracy_problem("weighted-l1", 0.002);
  problem.loss.kind = LossKind::kDistance;
  const double uncapped = solve_accuracy(counts, problem).loss;
  problem.criterion.max_outputs = 6;
  const auto found = solve_accuracy(counts, problem, {.effort = 0.01});
  EXPECT_LE(found.mechanism.spec().outputs.size(), 6);
  EXPECT_FALSE(found.optimal);
  EXPECT_GE(found.loss_lower_bound, uncapped - kOptimalGap);
  problem.criterion.max_outputs = 1;
  EXPECT_LT(found.loss, solve_accuracy(counts, problem).loss / 2);
}

}  // namespace
}  // namespace leakbound
