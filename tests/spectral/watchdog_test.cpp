#include "leakbound/watchdog.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "design/papers/figures.h"
#include "spectral/sources.h"
#include "support/errors.h"

namespace leakbound {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Criterion alpha_lift(double alpha, double epsilon) {
  return {.name = "alpha-lift", .epsilon = epsilon, .alpha = alpha};
}

TEST(AlphaLift, MatchesItsDefinition) {
  const Matrix joint{{9, 1}, {991, 8999}};
  EXPECT_NEAR(lift_matrix(joint)[0][0], 9, 1e-12);
  EXPECT_NEAR(alpha_lifts(joint, 2)[0], std::sqrt(0.001 * 81 + 0.991 * 0.991 / 0.999), 1e-12);
  EXPECT_NEAR(alpha_lifts(joint, kInfinity)[0], 9, 1e-12);
  EXPECT_NEAR(alpha_lifts(joint, 1e300)[0], 9, 1e-12);
  EXPECT_NEAR(sibson_information_nats({{1, 0}, {0, 1}}, 3), std::log(2), 1e-12);
}

TEST(AlphaLift, SibsonInformationRisesFromShannonsToTheLargestLift) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const Matrix joint = dense::normalised_joint(random_counts(random, 3, 5, 0, 9));
    double before = dense::information_nats(joint);
    EXPECT_NEAR(sibson_information_nats(joint, 1 + 1e-6), before, 1e-5);
    for (const double alpha : {1.5, 2.0, 10.0, kInfinity}) {
      const double mean = sibson_information_nats(joint, alpha);
      const double most = max_sibson_information_nats(joint, alpha);
      EXPECT_LE(before, mean + 1e-12);
      EXPECT_LE(mean, most + 1e-12);
      EXPECT_LE(most, max_sibson_information_nats(joint, kInfinity) + 1e-12);
      before = mean;
    }
  }
}

TEST(Watchdog, NoOtherRandomisationOfTheHighRiskValuesLeaksLess) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const Matrix joint = random_counts(random, 3, 6);
    const double alpha = trial % 2 == 0 ? 2 : kInfinity;
    const WatchdogPartition plain = watchdog_partition(joint, alpha, 0.1);
    Matrix to_outputs(6, std::vector<double>(8));
    for (std::size_t y = 0; y < 6; ++y) {
      to_outputs[y][y] = 1;
    }
    for (const std::size_t y : plain.high_risk) {
      to_outputs[y][y] = 0;
      to_outputs[y][6] = static_cast<double>(random() % 11) / 10;
      to_outputs[y][7] = 1 - to_outputs[y][6];
    }
    const Matrix other = dense::product(joint, to_outputs);
    EXPECT_LE(plain.merging.sibson_nats, sibson_information_nats(other, alpha) + 1e-12);
    EXPECT_LE(plain.merging.max_sibson_nats, max_sibson_information_nats(other, alpha) + 1e-12);
  }
}

TEST(Watchdog, EachStepOfTheSweepIsThePartitionAtItsEpsilon) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 60; ++trial) {
    // Small counts give ties, and values that never occur.
    const Matrix joint = random_counts(random, 2, 9, 0, 3);
    const double alpha = trial % 2 == 0 ? 1.5 : kInfinity;
    const std::vector<WatchdogStep> steps = watchdog_sweep(joint, alpha);
    for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
      const WatchdogPartition plain = watchdog_partition(joint, alpha, steps[i].epsilon.value());
      EXPECT_EQ(plain.high_risk.size(), steps[i].merged_values);
      EXPECT_NEAR(plain.merging.nmil, steps[i].nmil, 1e-12);
      EXPECT_NEAR(plain.merging.sibson_nats, steps[i].sibson_nats, 1e-12);
      EXPECT_NEAR(plain.merging.max_sibson_nats, steps[i].max_sibson_nats, 1e-12);
      EXPECT_LE(steps[i].nmil, steps[i + 1].nmil + 1e-12);
      EXPECT_GE(steps[i].sibson_nats, steps[i + 1].sibson_nats - 1e-12);
      EXPECT_GE(steps[i].max_sibson_nats, steps[i + 1].max_sibson_nats - 1e-12);
    }
  }
}

TEST(Watchdog, WidensUntilTheBoundHolds) {
  const Matrix joint{{9, 8, 8, 25}, {1, 2, 17, 30}};
  const WatchdogPartition plain = watchdog_partition(joint, 2, 0.1);
  EXPECT_EQ(plain.groups, (Groups{{2}, {3}, {0, 1}}));
  EXPECT_GT(plain.merging.log_alpha_lifts.back(), 0.19);
  EXPECT_EQ(watchdog_groups(joint, alpha_lift(2, 0.1)), (Groups{{3}, {0, 1, 2}}));

  const Design built = design(counts_of(joint), problem_for("watchdog", alpha_lift(2, 0.1)));
  const Merging merging = measure_merging(joint, {{3}, {0, 1, 2}}, 2);
  EXPECT_NEAR(kept_nats(built), merging.information_nats, 1e-12);
  EXPECT_NEAR(detail_of(built, "nmil"), merging.nmil, 1e-12);
  EXPECT_NEAR(detail_of(built, "sibson_bits") * kNatsPerBit, merging.sibson_nats, 1e-12);
  EXPECT_NEAR(detail_of(built, "max_sibson_bits") * kNatsPerBit,
              2 * built.mechanism.certificate().disclosure.leakage.at("alpha-lift"), 1e-9);
  EXPECT_EQ(detail_of(built, "high_risk_values"), 2);
  EXPECT_EQ(detail_of(built, "merged_values"), 3);
  const auto rows = watchdog_rows(counts_of(joint), problem_for("optimal", alpha_lift(2, 0.1)));
  EXPECT_EQ(row_named(rows, "watchdog-plain-holds").value, 0);
}

TEST(Watchdog, EqualRisksJoinTogetherAndAbsentValuesNeedNoGroup) {
  const Matrix joint{{0, 10, 20, 20, 50}, {0, 0, 25, 25, 50}};
  EXPECT_EQ(watchdog_groups(joint, {"lift", 0.15}), (Groups{{4}, {1, 2, 3}}));
  EXPECT_EQ(alpha_lifts(joint, kInfinity)[0], 1);
}

TEST(Watchdog, OnlyTheTwoSidedCriterionStopsAValueFromRulingASecretOut) {
  const Matrix joint{{0, 2, 3}, {20, 38, 37}};
  EXPECT_EQ(watchdog_groups(joint, {"max-lift", 0.5}).size(), 3U);
  EXPECT_EQ(watchdog_groups(joint, {"lift", 0.5}), (Groups{{1}, {0, 2}}));
}

TEST(Watchdog, TheFigureHasTwoFallingCurvesForEachOrder) {
  const Figure figure = watchdog_figures().at(0);
  ASSERT_EQ(figure.rows.size(), 5U * 31);
  for (std::size_t i = 0; i < figure.rows.size(); ++i) {
    const std::size_t column = 2 + 2 * (i / 31);
    const auto& row = figure.rows[i];
    EXPECT_LE(row.at(column).value(), row.at(column + 1).value());
    EXPECT_LE(*row[column], i % 31 == 0 ? kInfinity : *figure.rows[i - 1][column] + 1e-12);
  }
  EXPECT_EQ(figure.rows.back()[0], 1);
}

TEST(ValueRisks, AreRankedAndAgreeWithTheMatrix) {
  const Matrix joint{{2, 10, 8, 0}, {16, 2, 9, 7}, {2, 3, 13, 7}};
  for (const double alpha : {2.0, kInfinity}) {
    const ValueRisks risks = value_risks(counts_of(joint), {"S"}, {"Y"}, alpha);
    const std::vector<std::size_t> order = risk_order(joint, alpha);
    ASSERT_EQ(risks.values.size(), 4U);
    for (std::size_t i = 0; i < order.size(); ++i) {
      const ValueRisk& risk = risks.values[i];
      EXPECT_EQ(risk.value, Cells{std::to_string(order[i] + 1)});
      EXPECT_NEAR(std::exp(risk.log_alpha_lift), alpha_lifts(joint, alpha)[order[i]], 1e-12);
      EXPECT_NEAR(std::exp(risk.log_max_lift), risk.posterior / risk.prior, 1e-12);
      EXPECT_EQ(std::isinf(risk.log_min_lift), order[i] == 3);
    }
    EXPECT_EQ(risks.values[0].raised_secret, Cells{"1"});
    EXPECT_NEAR(risks.sibson_nats, sibson_information_nats(joint, alpha), 1e-12);
    EXPECT_NEAR(risks.max_sibson_nats, max_sibson_information_nats(joint, alpha), 1e-12);
  }
}

TEST(WatchdogFunctions, RefuseBadInput) {
  const Matrix joint{{1, 2}, {3, 1}};
  EXPECT_TRUE(fails_with([&] { alpha_lifts(joint, 1); }, {"alpha is 1"}));
  EXPECT_TRUE(fails_with([&] { watchdog_sweep(joint, std::nan("")); }, {"alpha"}));
  EXPECT_TRUE(fails_with([&] { watchdog_partition(joint, 2, -1); }, {"epsilon"}));
  EXPECT_TRUE(fails_with([] { lift_matrix({{0, 0}}); }, {"sums to 0"}));
  EXPECT_TRUE(fails_with([&] { measure_merging(joint, {{0}}, 2); }, {"value 1", "no group"}));
  EXPECT_TRUE(fails_with([&] { measure_merging(joint, {{0, 1}, {1}}, 2); }, {"twice"}));
  EXPECT_TRUE(fails_with([&] { measure_merging(joint, {{0, 1, 2}}, 2); }, {"value 2"}));
  EXPECT_TRUE(fails_with([&] { watchdog_groups(joint, {"chi2", 0.1}); }, {"not chi2"}));
  EXPECT_TRUE(fails_with([&] { subset_merging_groups(joint, {"mi", 0}); }, {"mi does not"}));
}

}  // namespace
}  // namespace leakbound
