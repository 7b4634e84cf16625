#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "model/numbered_counts.h"
#include "solver/brute_force.h"
#include "solver/core/pricer.h"
#include "solver/dense/joint_search.h"
#include "solver/dense/moment_bound.h"
#include "solver/regions/criterion_regions.h"
#include "solver/search/simple_bounds.h"
#include "solver/tables.h"

namespace leakbound {
namespace {

constexpr std::array kDenseCriteria{"lift", "max-lift", "l1", "ldp"};

double bits_left_by(const Source& source, double nats) {
  return (target_entropy(source) - nats) / kNatsPerBit;
}

double moment_bound_after(const Source& source, const Region& region, double steps,
                          unsigned threads = 1) {
  Control control({.threads = threads});
  Budget budget(control, steps * (moment_step_work(source) + 1e4));
  return moment_bound(source, region, budget);
}

Mixture joint_search_after(const Source& source, const Region& region, double steps,
                           unsigned threads = 1) {
  const std::size_t outputs = 3 * source.inputs() / 2;
  Control control({.threads = threads});
  Budget budget(control, steps * joint_step_work(source, outputs));
  return search_jointly(source, region, outputs, budget);
}

void expect_valid_mixture(const Source& source, const Regions& regions, const Mixture& mixture) {
  EXPECT_TRUE(is_accepted(source, regions.accepted, mixture));
  std::vector<double> totals(source.inputs());
  for (const Sparse& output : mixture) {
    for (const auto& [x, mass] : output) {
      totals[x] += mass;
    }
  }
  for (std::size_t x = 0; x < source.inputs(); ++x) {
    EXPECT_NEAR(totals[x] / source.mass[x], 1, 1e-12);
  }
}

Counts copied_column(std::size_t values, std::uint64_t growth) {
  std::vector counts(values, std::vector<std::uint64_t>(values));
  for (std::size_t k = 0; k < values; ++k) {
    counts[k][k] = 1 + growth * k * k;
  }
  return table_of(counts);
}

TEST(MomentBound, IsNeverBelowTheOptimumByListing) {
  constexpr std::array kBounds{0.0, 1e-6, 0.01, 0.1, 0.25, 0.6, 1.5};
  int tighter = 0;
  for (int seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const Counts counts = random_table(
        {.secrets = 2 + random() % 3, .useful = 2 + random() % 5, .degenerate = random() % 2 == 0},
        random);
    const Problem problem = problem_of(kDenseCriteria[seed % 4], kBounds[random() % 7]);
    const Source source = number_counts(counts, problem).source;
    const Region region = region_of(problem.criterion, 0);
    const double optimum = optimum_by_listing(counts, problem);
    // The multipliers of the first steps are poor, and must prove nothing false either.
    EXPECT_GE(bits_left_by(source, moment_bound_after(source, region, 2)), optimum - 2e-8);
    const double nats = moment_bound_after(source, region, 300);
    EXPECT_GE(bits_left_by(source, nats), optimum - 2e-8);
    tighter += nats > simple_bound(source, region).uncertainty ? 1 : 0;
  }
  EXPECT_GE(tighter, 50);
}

TEST(JointSearch, StaysInTheRegionAndUnderTheBound) {
  constexpr std::array kBounds{0.002, 0.05, 0.3, 1.5, 40.0};
  for (int seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const Counts counts = random_table({.secrets = 3 + random() % 25,
                                        .useful = 5 + random() % 30,
                                        .largest_count = seed % 3 == 0 ? 1e12 : 100,
                                        .degenerate = random() % 2 == 0},
                                       random);
    const Problem problem = problem_of(kDenseCriteria[seed % 4], kBounds[seed % 5]);
    const Source source = number_counts(counts, problem).source;
    const Regions regions = regions_of(problem.criterion);
    const double bound = moment_bound_after(source, regions.stated, 100);
    // A few steps leave the outputs far outside, as a stop does.
    for (const double steps : {0, 10, 600}) {
      const Mixture mixture = joint_search_after(source, regions.aimed, steps);
      expect_valid_mixture(source, regions, mixture);
      EXPECT_GE(uncertainty(source, mixture), bound);
    }
  }
}

TEST(JointSearch, ComesCloseToAProvenOptimum) {
  for (int seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const Counts counts = random_table({.secrets = 4, .useful = 14}, random);
    const Problem problem = problem_of(kDenseCriteria[seed % 4], 0.2);
    const Source source = number_counts(counts, problem).source;
    const Mixture mixture = joint_search_after(source, regions_of(problem.criterion).aimed, 3000);
    EXPECT_GE(bits_left_by(source, uncertainty(source, mixture)),
              0.9 * design(counts, problem).upper_bound_bits);
  }
}

TEST(DenseMethods, DoNotDependOnTheThreads) {
  std::mt19937_64 random(1);
  // It is large enough for both methods to start threads.
  const Counts counts = random_table({.secrets = 120, .useful = 400, .targets = 1}, random);
  const Problem problem = problem_of("lift", 0.2);
  const Source source = number_counts(counts, problem).source;
  const Regions regions = regions_of(problem.criterion);
  const Mixture mixture = joint_search_after(source, regions.aimed, 20, 1);
  EXPECT_GT(mixture.size(), 1);
  EXPECT_TRUE(mixture == joint_search_after(source, regions.aimed, 20, 3));
  const double bound = moment_bound_after(source, regions.stated, 4, 1);
  EXPECT_GT(bound, 0);
  EXPECT_EQ(bound, moment_bound_after(source, regions.stated, 4, 3));
}

TEST(DenseMethods, LeaveACertifiedDesignWhenStopped) {
  std::mt19937_64 random(2);
  const Counts counts = random_table({.secrets = 24, .useful = 50}, random);
  const Problem problem = problem_of("lift", 0.1);
  int steps = 0;
  const Design stopped = design(
      counts, problem,
      {.threads = 1,
       .should_stop = [&] { return steps >= 100; },
       .on_progress =
           [&](const Progress& at) { steps += at.stage == "moving all groups at once" ? 1 : 0; }});
  EXPECT_EQ(steps, 100);
  EXPECT_GT(bits(stopped), 0);
  EXPECT_GE(stopped.upper_bound_bits, bits(stopped));
}

TEST(TextbookLdp, TheSimpleBoundIsCloseAndNeverBelowTheOptimum) {
  for (const double epsilon : {0.01, 0.3, 1.0, 2.0}) {
    for (const std::size_t values : {2, 4, 9, 14}) {
      const Counts counts = copied_column(values, values % 3);
      const Problem problem = problem_of("ldp", epsilon);
      const Source source = number_counts(counts, problem).source;
      const double most =
          bits_left_by(source, simple_bound(source, region_of(problem.criterion, 0)).uncertainty);
      const double kept = bits(design(counts, problem));
      EXPECT_GE(most, kept);
      EXPECT_TRUE(values < 9 || kept > 0.98 * most) << values << " values at " << epsilon;
    }
  }
}

TEST(TextbookLdp, IsProvenOptimalWithEitherAccess) {
  for (const double epsilon : {1e-4, 0.5, 3.0, 12.0}) {
    SCOPED_TRACE(epsilon);
    const Counts counts = copied_column(13, 50);
    const Design hidden = design(counts, problem_of("ldp", epsilon));
    const Design observed = design(counts, problem_of("ldp", epsilon, Access::kObserved));
    EXPECT_EQ(hidden.status, Status::kOptimal);
    EXPECT_EQ(observed.status, Status::kOptimal);
    EXPECT_NEAR(bits(hidden), bits(observed), kOptimalGap);
    // With no work to speak of, the bound must still hold.
    EXPECT_GE(design(counts, problem_of("ldp", epsilon), {.effort = 1e-9}).upper_bound_bits,
              bits(hidden));
  }
}

TEST(TextbookLdp, HasANarrowGapWithTooManyValuesToList) {
  const Design found = design(copied_column(24, 37), problem_of("ldp", 1));
  EXPECT_GT(bits(found), 0.99 * found.upper_bound_bits);
}

}  // namespace
}  // namespace leakbound
