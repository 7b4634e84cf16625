#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>

#include "leakbound/design.h"
#include "priority/grid.h"

namespace leakbound {
namespace {

/// Counts of a, b, y and t, in which y tends to say more about a than about b.
Counts random_counts(std::size_t firsts, std::size_t useful, std::mt19937_64& random) {
  Counts counts({"a", "b", "y", "t"});
  for (std::size_t a = 0; a < firsts; ++a) {
    for (std::size_t y = 0; y < useful; ++y) {
      const std::uint64_t common = (1 + random() % 6) * (y % firsts == a ? 4 : 1);
      for (std::size_t bt = 0; bt < 4; ++bt) {
        counts.add(
            {std::to_string(a), std::to_string(bt / 2), std::to_string(y), std::to_string(bt % 2)},
            Weight(common * (1 + random() % 4) * (1 + random() % 4)));
      }
    }
  }
  return counts;
}

Problem problem_of(double epsilon, Access access) {
  return {.secret = {"a", "b"},
          .useful = {"y"},
          .criterion = {.name = "mi", .epsilon = epsilon},
          .access = access,
          .priority = {"a"}};
}

double bits(const Design& design) { return design.mechanism.certificate().information_bits; }

Design quick_design(const Counts& counts, const Problem& problem) {
  return design(counts, problem, {.effort = 0.02, .threads = 1});
}

void expect_as_good_as_a_grid(const Counts& counts, const Problem& problem, int steps) {
  const Design found = quick_design(counts, problem);
  const PriorityLeakage parts = found.mechanism.certificate().priority.value_or(PriorityLeakage{});
  EXPECT_TRUE(parts.holds);
  EXPECT_LE(parts.priority_bits, parts.other_bits + 1e-12);
  const double grid = best_on_grid(counts, problem, steps);
  EXPECT_GE(bits(found), grid - 1e-5);
  EXPECT_GE(found.upper_bound_bits, grid - 1e-8);
  EXPECT_EQ(found.status == Status::kOptimal, found.upper_bound_bits - bits(found) <= kOptimalGap);
}

TEST(PriorityOptimum, IsAsGoodAsAGridWithHiddenAccess) {
  std::mt19937_64 random(1);
  for (std::size_t trial = 0; trial < 12; ++trial) {
    SCOPED_TRACE(trial);
    Problem problem = problem_of(std::array{0.005, 0.05, 2.0}[trial % 3], Access::kHidden);
    problem.target = trial % 4 == 3 ? Columns{"t"} : Columns{};
    expect_as_good_as_a_grid(random_counts(2 + trial / 6, 3 + trial % 2, random), problem,
                             trial % 2 == 0 ? 120 : 36);
  }
}

TEST(PriorityOptimum, IsAsGoodAsAGridWithObservedAccess) {
  std::mt19937_64 random(2);
  for (std::size_t trial = 0; trial < 6; ++trial) {
    SCOPED_TRACE(trial);
    Problem problem = problem_of(std::array{0.03, 0.15, 2.0}[trial % 3], Access::kObserved);
    problem.target = trial == 4 ? Columns{"t"} : Columns{};
    expect_as_good_as_a_grid(random_counts(2, 2, random), problem, 9);
  }
}

TEST(PriorityOptimum, IsNeverWorseThanThePapersMechanism) {
  std::mt19937_64 random(3);
  for (std::size_t trial = 0; trial < 4; ++trial) {
    const Counts counts = random_counts(3, 3 + trial % 2, random);
    Problem problem = problem_of(trial < 2 ? 0.02 : 0.4, Access::kObserved);
    const double best = bits(quick_design(counts, problem));
    for (const char* method : {"efrl", "esfrl"}) {
      problem.method = method;
      EXPECT_GE(best, bits(quick_design(counts, problem)) - 1e-6);
    }
  }
}

// With b the parity of a, an output may tell the parity and nothing else.
TEST(PriorityOptimum, IsProvenWhenTheRestIsAFunctionOfThePrioritisedPart) {
  Counts counts({"a", "b", "y"});
  for (int a = 0; a < 4; ++a) {
    counts.add({std::to_string(a), std::to_string(a % 2), std::to_string(a)});
  }
  for (const Access access : {Access::kHidden, Access::kObserved}) {
    for (const double epsilon : {0.4, 1.5}) {
      const Design found = quick_design(counts, problem_of(epsilon, access));
      EXPECT_NEAR(bits(found), std::min(epsilon, 1.0), 1e-6);
      EXPECT_EQ(found.status, Status::kOptimal);
    }
  }
}

// Here a is b and a coin, and y is a noisy copy of b and that coin. The coin must stay hidden,
// which leaves the plain problem of b and its copy.
TEST(PriorityOptimum, FindsExactTiesWithinATightBound) {
  const Matrix joint{{7, 2}, {1, 5}};
  Counts counts({"a", "b", "y"});
  for (const std::string coin : {"heads", "tails"}) {
    for (const auto& [cells, weight] : counts_of(joint)) {
      counts.add({cells[0] + coin, cells[0], cells[1] + coin}, weight);
    }
  }
  const Problem problem = problem_of(0.05, Access::kHidden);
  const Design plain = quick_design(
      counts_of(joint), {.secret = {"S"}, .useful = {"Y"}, .criterion = problem.criterion});
  EXPECT_NEAR(bits(quick_design(counts, problem)), bits(plain), 1e-5);
}

TEST(PriorityOptimum, IsThePlainOneWhenThatKeepsThePriority) {
  std::mt19937_64 random(4);
  const Counts counts = random_counts(2, 4, random);
  Problem problem = problem_of(0.05, Access::kHidden);
  problem.priority.clear();
  MechanismSpec plain = quick_design(counts, problem).mechanism.spec();
  // Any mechanism keeps one of the two possible priorities.
  plain.priority = {"a"};
  plain.priority = problem.priority = {audit(counts, plain).holds ? "a" : "b"};
  EXPECT_TRUE(quick_design(counts, problem).mechanism.spec() == plain);
}

TEST(PriorityOptimum, IsCertifiedWheneverItIsStopped) {
  std::mt19937_64 random(5);
  const Counts counts = random_counts(2, 4, random);
  for (const int polls : {0, 300, 3000}) {
    int polled = 0;
    const Design found =
        design(counts, problem_of(0.05, Access::kObserved),
               {.effort = 0.02, .threads = 1, .should_stop = [&] { return ++polled > polls; }});
    EXPECT_TRUE(found.mechanism.certificate().priority.value_or(PriorityLeakage{}).holds);
  }
}

}  // namespace
}  // namespace leakbound
