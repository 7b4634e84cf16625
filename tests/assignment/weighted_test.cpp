#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <utility>
#include <vector>

#include "assignment/cases.h"
#include "design/information/weighted_l1.h"
#include "model/rounding.h"
#include "solver/assignment/splitting.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound {
namespace {

class Case {
 public:
  Case(Counts counts, double epsilon, std::size_t cap, Access access = Access::kHidden,
       const Columns& target = {})
      : counts_(std::move(counts)),
        problem_{.secret = {"s"},
                 .useful = {"y"},
                 .criterion = {.name = "weighted-l1", .epsilon = epsilon, .max_outputs = cap},
                 .access = access,
                 .target = target},
        numbered_(number_counts(counts_, problem_)) {}

  [[nodiscard]] const Source& source() const { return numbered_.source; }

  struct Found {
    double uncertainty;
    double bound;
  };

  // Also checks that the mixture is complete, and has it audited once rounded.
  [[nodiscard]] Found solve(const DesignOptions& options,
                            const std::vector<Mixture>& seeds = {}) const {
    Control control(options);
    const auto solution = solve_weighted(source(), regions_of(problem_.criterion),
                                         *problem_.criterion.max_outputs, seeds, control);
    for (const double share : placed_shares(source(), solution.mixture)) {
      EXPECT_NEAR(share, 1, 1e-11);
    }
    std::vector<Cells> labels;
    labels.reserve(solution.mixture.size());
    for (std::size_t u = 0; u < solution.mixture.size(); ++u) {
      labels.push_back({value_name(u)});
    }
    EXPECT_LE(labels.size(), *problem_.criterion.max_outputs);
    EXPECT_TRUE(
        audit(counts_, rounded_spec(problem_, numbered_, solution.mixture, {"group"}, labels))
            .holds);
    const Found found{uncertainty(source(), solution.mixture), solution.least_uncertainty};
    EXPECT_LE(found.bound, found.uncertainty);
    return found;
  }

 private:
  Counts counts_;
  Problem problem_;
  NumberedCounts numbered_;
};

// Adds a column "t" that depends on both of the others.
Counts with_target(const Counts& counts, std::mt19937_64& random) {
  Counts result({"s", "y", "t"});
  for (const auto& [cells, weight] : counts) {
    result.add({cells[0], cells[1], value_name(random() % 3)}, weight);
  }
  return result;
}

// The first output may hold epsilon more of one value than of the other. Entropy is concave, so it
// is best to hold just that much, which leaves 0.3 and 0.5 to the second.
TEST(Weighted, SolvesAFairBit) {
  const Counts counts = counts_from({{1, 0}, {0, 1}});
  EXPECT_NEAR(Case(counts, 0.2, 2).solve({}).uncertainty,
              0.8 * (entropy_term(0.375) + entropy_term(0.625)), 1e-7);
  // Each value has a weighted distance of 1/2, which three copies of it can share.
  EXPECT_EQ(Case(counts, 0.2, 6).solve({}).uncertainty, 0);
  EXPECT_EQ(Case(counts, 0.2, 1'000'000'000).solve({}).uncertainty, 0);
  EXPECT_NEAR(Case(counts, 0.2, 1).solve({}).bound, std::log(2), 1e-9);
  EXPECT_NEAR(Case(counts, 0, 5).solve({}).bound, std::log(2), 1e-9);
}

// The least H(T|U) over a grid of kernels with two outputs.
double searched_uncertainty(const Source& source, double epsilon, std::size_t steps) {
  double least = HUGE_VAL;
  const auto kernels = static_cast<std::size_t>(std::pow(steps + 1, source.inputs()));
  for (std::size_t kernel = 0; kernel < kernels; ++kernel) {
    Mixture mixture(2);
    std::vector<double> deviation(source.secrets());
    std::size_t digits = kernel;
    for (std::uint32_t x = 0; x < source.inputs(); ++x, digits /= steps + 1) {
      const double mass =
          source.mass[x] * (static_cast<double>(digits % (steps + 1)) / static_cast<double>(steps));
      mixture[0].push_back({x, mass});
      mixture[1].push_back({x, source.mass[x] - mass});
      for (double& value : deviation) {
        value -= mass;
      }
      for (const auto& [s, lift] : source.lifts[x]) {
        deviation[s] += mass * lift;
      }
    }
    // The two outputs deviate by opposite amounts.
    double distance = 0;
    for (std::size_t s = 0; s < deviation.size(); ++s) {
      distance += source.secret_prior[s] * std::abs(deviation[s]);
    }
    if (distance <= epsilon) {
      least = std::min(least, uncertainty(source, {compacted(mixture[0]), compacted(mixture[1])}));
    }
  }
  return least;
}

TEST(Weighted, BeatsAGridOfKernelsAndBoundsIt) {
  std::mt19937_64 random(1);
  for (std::size_t trial = 0; trial < 18; ++trial) {
    SCOPED_TRACE(trial);
    const bool observed = trial % 3 == 1;
    const Counts counts = with_target(
        counts_from(random_grid(random, observed ? 2 : 2 + trial % 2, observed ? 2 : 3, 1)),
        random);
    const double epsilon = trial % 4 == 0 ? 0.01 : 0.06;
    const Case problem(counts, epsilon, 2, observed ? Access::kObserved : Access::kHidden,
                       trial % 3 == 2 ? Columns{"t"} : Columns{});
    const double searched = searched_uncertainty(problem.source(), epsilon, observed ? 8 : 18);
    const auto found = problem.solve({.effort = 0.2});
    EXPECT_LE(found.uncertainty, searched + 1e-7);
    EXPECT_LE(found.bound, searched + 1e-12);
  }
}

// With room to spare and a bound of zero, pairing the two sides of a binary secret is optimal.
TEST(Weighted, ReachesItsBoundWhenTheCapDoesNotBind) {
  const auto found = Case(counts_from({{9, 1, 4, 0}, {1, 6, 5, 3}}), 0, 8).solve({});
  EXPECT_NEAR(found.uncertainty, found.bound, 1e-6);
}

TEST(Weighted, AnswersDegenerateProblems) {
  std::mt19937_64 random(2);
  constexpr std::array kEpsilons{0.0, 1e-12, 1e-6, 0.01, 5.0};
  for (std::size_t trial = 0; trial < 100; ++trial) {
    SCOPED_TRACE(trial);
    const std::size_t values = 1 + random() % 9;
    const Counts counts =
        with_target(counts_from(random_grid(random, 1 + trial % 4, values, 12)), random);
    const Case problem(counts, kEpsilons[trial % kEpsilons.size()], 1 + random() % 12,
                       trial % 3 == 0 ? Access::kObserved : Access::kHidden,
                       trial % 7 < 2 ? Columns{"t"} : Columns{});
    EXPECT_LE(problem.solve({.effort = 0.005}).uncertainty,
              target_entropy(problem.source()) + 1e-12);
  }
}

TEST(Weighted, UsesSeedsThatBreakTheBoundOrTheCap) {
  const Case problem(counts_from({{5, 0, 3, 0}, {0, 5, 0, 3}}), 0, 2);
  const auto& mass = problem.source().mass;
  const Mixture best{{{0, mass[0]}, {1, mass[1]}}, {{2, mass[2]}, {3, mass[3]}}};
  const Mixture too_many{scaled(best[0], 0.5), best[1], scaled(best[0], 0.5)};
  const Mixture leaking{{{0, mass[0]}, {2, mass[2]}}, {{1, mass[1]}, {3, mass[3]}}};
  EXPECT_NEAR(problem.solve({}, {leaking, too_many, {}}).uncertainty, std::log(2), 1e-9);
}

TEST(Weighted, KeepsMostOfALargeSourceEvenWhenStoppedAtOnce) {
  std::mt19937_64 random(3);
  const Case problem(counts_from(random_grid(random, 3, 2000, 2)), 5e-5, 2000);
  const auto stopped = problem.solve({.should_stop = [] { return true; }});
  EXPECT_LT(stopped.uncertainty, target_entropy(problem.source()) / 2);
  const auto found = problem.solve({.effort = 0.1, .threads = 1});
  EXPECT_LT(found.uncertainty, stopped.uncertainty);
  EXPECT_EQ(found.uncertainty, problem.solve({.effort = 0.1, .threads = 2}).uncertainty);
}

}  // namespace
}  // namespace leakbound
