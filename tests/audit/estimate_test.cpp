#include "leakbound/estimate.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "audit/simulation.h"
#include "support/errors.h"

namespace leakbound {
namespace {

using Rows = std::vector<std::uint64_t>;

Counts outputs_of(const Rows& rows) {
  Counts counts({"u"});
  for (std::size_t u = 0; u < rows.size(); ++u) {
    counts.add({label('u', u)}, Weight(rows[u]));
  }
  return counts;
}

Estimate estimate_of(const Rows& released, const IntegerMatrix& kernel) {
  return estimate(outputs_of(released), codebook_of(spec_of(kernel)));
}

/// For each value, the share of releases whose interval covers its true frequency.
std::vector<double> coverage_of(const Rows& rows, const IntegerMatrix& kernel, int rounds = 600) {
  const Codebook book = codebook_of(spec_of(kernel));
  const auto total = static_cast<double>(std::reduce(rows.begin(), rows.end()));
  std::mt19937_64 random(5);
  std::vector<double> covered(rows.size());
  for (int round = 0; round < rounds; ++round) {
    const Estimate found = estimate(draw_release({rows}, kernel, random), book);
    EXPECT_TRUE(found.fits);
    double sum = 0;
    for (std::size_t y = 0; y < rows.size(); ++y) {
      const Frequency& f = found.frequencies.at(y);
      const double truth = static_cast<double>(rows[y]) / total;
      covered[y] += f.lower <= truth && truth <= f.upper ? 1.0 / rounds : 0;
      sum += f.share;
    }
    EXPECT_NEAR(sum, 1, 1e-9);
  }
  return covered;
}

// 600 rounds measure a coverage of 95% to within 0.027, at three standard deviations.

TEST(Estimate, CoversAtTheStatedRateAndNoMore) {
  const IntegerMatrix more_outputs =
      kernel_of({{0.5, 0.3, 0.1, 0.1}, {0.1, 0.2, 0.7, 0}, {0.2, 0, 0.2, 0.6}});
  for (const IntegerMatrix& kernel : {randomised_response(3, 0.4), more_outputs}) {
    for (const double covered : coverage_of({9000, 2500, 6000}, kernel)) {
      EXPECT_NEAR(covered, 0.95, 0.027);
    }
  }
}

TEST(Estimate, CoversRareAndAbsentValuesAndRareDraws) {
  EXPECT_GE(std::ranges::min(coverage_of({200, 3, 0, 40}, randomised_response(4, 0.5))), 0.923);
  const IntegerMatrix rarely_kept = kernel_of({{1, 0, 0}, {0.97, 0.03, 0}, {0, 0.01, 0.99}});
  EXPECT_GE(std::ranges::min(coverage_of({300, 50, 100}, rarely_kept)), 0.923);
  EXPECT_GE(std::ranges::min(coverage_of({4, 1}, noisy_copy(3 * kQuarter))), 0.923);
}

TEST(Estimate, CoversWhatIsNotIdentifiedEvenAtTheEndOfItsRange) {
  const IntegerMatrix kernel = kernel_of({{1, 0}, {0.5, 0.5}, {0.1, 0.9}});
  EXPECT_GE(std::ranges::min(coverage_of({700, 0, 300}, kernel, 100)), 0.95);
}

TEST(Estimate, InvertsTheKernel) {
  const Frequency f = estimate_of({6000, 4000}, noisy_copy(3 * kQuarter)).frequencies[0];
  EXPECT_NEAR(f.share, 0.7, 1e-12);
  // Each row's score has a variance of 3/4.
  EXPECT_NEAR(f.upper - f.share, 1.96 * std::sqrt(0.75 / 10'000), 3e-5);
  EXPECT_TRUE(f.identified);
  EXPECT_EQ(f.range_lowest, f.share);
}

TEST(Estimate, IsExactWhereNothingIsRandom) {
  const Estimate found = estimate_of({30, 0, 10}, randomised_response(3, 1));
  for (std::size_t y = 0; y < 3; ++y) {
    const double truth = std::vector{0.75, 0.0, 0.25}[y];
    EXPECT_EQ(found.frequencies[y].lower, truth);
    EXPECT_EQ(found.frequencies[y].upper, truth);
  }
}

TEST(Estimate, StaysAmongRealFrequencies) {
  const Estimate found = estimate_of({77, 23}, noisy_copy(3 * kQuarter));
  EXPECT_NEAR(found.frequencies[0].share, 1, 1e-8);
  EXPECT_EQ(found.frequencies[1].lower, 0);
  EXPECT_GT(found.frequencies[1].upper, 0.1);
  EXPECT_TRUE(found.fits);
  EXPECT_FALSE(estimate_of({9000, 1000}, noisy_copy(3 * kQuarter)).fits);
}

TEST(Estimate, GivesTheRangeOfWhatIsNotIdentified) {
  // y1 looks like an even mixture of y0 and y2. Only y3 can become u2.
  const IntegerMatrix kernel = kernel_of({{1, 0, 0}, {0.5, 0.5, 0}, {0, 1, 0}, {0, 0.5, 0.5}});
  const Estimate found = estimate_of({5000, 4000, 1000}, kernel);
  EXPECT_EQ(found.inputs, 4);
  EXPECT_EQ(found.rank, 3);
  const std::vector<std::pair<double, double>> ranges{{0.2, 0.5}, {0, 0.6}, {0, 0.3}, {0.2, 0.2}};
  for (std::size_t y = 0; y < 4; ++y) {
    const Frequency& f = found.frequencies[y];
    EXPECT_EQ(f.identified, y == 3);
    EXPECT_NEAR(f.range_lowest, ranges[y].first, 1e-7);
    EXPECT_NEAR(f.range_highest, ranges[y].second, 1e-7);
    EXPECT_GE(f.upper, f.range_highest);
    EXPECT_LT(f.upper, f.range_highest + 0.07);
  }
}

TEST(Estimate, NeverAllowsMoreRowsThanCouldHaveComeFromAValue) {
  // y0 and y1 are all but alike, and their outputs have 20 of the rows.
  const IntegerMatrix kernel = kernel_of({{0.501, 0.499, 0}, {0.499, 0.501, 0}, {0, 0.001, 0.999}});
  const Estimate found = estimate_of({10, 10, 980}, kernel);
  EXPECT_TRUE(found.frequencies[0].identified);
  EXPECT_EQ(found.frequencies[0].upper, 0.02);
  EXPECT_GE(found.frequencies[2].lower, 0.98);
}

TEST(Estimate, TakesAKernelThatIsSingularButForRoundingAsSingular) {
  EXPECT_EQ(estimate_of({50, 50}, noisy_copy(kHalf + 1)).rank, 1);
}

TEST(Estimate, AssumesNothingOfTheSecretGivenOnlyAKernelThatReadsIt) {
  MechanismSpec spec = spec_of(noisy_copy(kAll), criterion_of("l1", 2));
  spec.reads = {"y", "s"};
  spec.kernel = {{{"y0", "s0"}, {0}, {kAll}},
                 {{"y0", "s1"}, {1}, {kAll}},
                 {{"y1", "s0"}, {1}, {kAll}},
                 {{"y1", "s1"}, {1}, {kAll}}};
  const Frequency open = estimate(outputs_of({20, 80}), codebook_of(spec)).frequencies[0];
  EXPECT_FALSE(open.identified);
  EXPECT_NEAR(open.range_lowest, 0.2, 1e-9);
  EXPECT_NEAR(open.range_highest, 1, 1e-9);

  const Codebook averaged = codebook_of(Mechanism::certify(integer_counts({{1, 2}, {1, 1}}), spec));
  EXPECT_TRUE(averaged.depends_on_table);
  EXPECT_NEAR(estimate(outputs_of({20, 80}), averaged).frequencies[0].share, 0.4, 1e-12);
}

TEST(Estimate, RefusesWhatTheCodebookCannotExplain) {
  Codebook book = codebook_of(spec_of(noisy_copy(3 * kQuarter)));
  const Counts released = outputs_of({6, 4, 5});
  EXPECT_TRUE(fails_with([&] { estimate(released, book); }, {"'u2'", "5 of the 15 rows"}));
  const Estimate rest = estimate(released, book, {.skip_unseen = true});
  EXPECT_EQ(rest.rows, 10);
  EXPECT_EQ(rest.unseen_rows, 5);
  book.entries.pop_back();
  EXPECT_TRUE(fails_with([&] { estimate(released, book); }, {"'y1'", "sum to 0.25"}));
}

}  // namespace
}  // namespace leakbound
