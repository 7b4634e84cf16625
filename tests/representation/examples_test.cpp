#include <gtest/gtest.h>

#include <cmath>

#include "design/papers/figures.h"
#include "leakbound/representation.h"
#include "leakbound/tradeoff.h"
#include "representation/sources.h"
#include "support/errors.h"

namespace leakbound {
namespace {

double binary_entropy(double p) {
  return p == 0 ? 0 : -p * std::log2(p) - (1 - p) * std::log2(1 - p);
}

void expect_exactly(const InformationRange& range, double bits) {
  EXPECT_TRUE(range.is_exact());
  EXPECT_NEAR(range.lower_bits, bits, 1e-8);
}

TEST(Examples, IndependentColumnsNeedNoMechanism) {
  const Matrix joint(32, {1, 3});
  const TradeoffBounds bounds = tradeoff_bounds(joint, 0);
  EXPECT_NEAR(bounds.l2_bits - bounds.l1_bits, 5 - 4, 1e-12);
  EXPECT_NEAR(bounds.l3_bits, binary_entropy(0.25), 1e-12);
  expect_exactly(hidden_optimum(joint, 0.1), binary_entropy(0.25));
  EXPECT_TRUE(fails_with([&] { tradeoff_bounds(joint, 0.1); }, {"not below I(S;Y)"}));
}

TEST(Examples, ASecretThatIsAFunctionMakesTheBoundsTight) {
  const Matrix joint = {{1, 2, 0, 0, 0}, {0, 0, 3, 1, 2}};
  const TradeoffBounds bounds = tradeoff_bounds(joint, 0.2);
  EXPECT_NEAR(bounds.l1_bits, bounds.upper_bits, 1e-12);
  EXPECT_NEAR(bounds.l3_bits, bounds.upper_bits, 1e-9);
  EXPECT_LT(bounds.l2_bits, bounds.l1_bits);
  EXPECT_TRUE(bounds.must_exceed_epsilon);
  EXPECT_TRUE(common_information(joint).secret_is_function);
  EXPECT_NEAR(common_information(joint).bits, binary_entropy(1.0 / 3), 1e-12);
  EXPECT_NEAR(zero_leakage_bounds(joint).least_excess_bits, 0, 1e-12);  // Lemma 8
}

TEST(Examples, BinarySymmetricChannel) {
  const Matrix joint = symmetric_channel(0.2);
  EXPECT_NEAR(zero_leakage_bounds(joint).u1_bits, binary_entropy(0.2), 1e-12);
  EXPECT_NEAR(zero_leakage_bounds(joint).u2_bits, 0.4, 1e-12);
  expect_exactly(observed_optimum(joint), 0.4);
  expect_exactly(hidden_optimum(joint), 0);
  expect_exactly(excess_functional_information(joint), binary_entropy(0.2) - 0.4);
  EXPECT_TRUE(tradeoff_bounds(joint, 0.1).may_exceed_epsilon);
  EXPECT_FALSE(tradeoff_bounds(joint, 0.1).must_exceed_epsilon);
  // S xor Y satisfies Lemma 1 too, and keeps nothing.
  const Representation parity{{{0, 1}, {1, 0}}, {0.8, 0.2}};
  EXPECT_NEAR(measure_representation(joint, parity).information_bits, 0, 1e-12);
}

TEST(Examples, FigureTwoIsThatChannel) {
  const Figure figure = information_figures().at(0);
  ASSERT_EQ(figure.rows.size(), 51);
  for (const auto& row : figure.rows) {
    ASSERT_EQ(row.size(), figure.columns.size());
    EXPECT_NEAR(*row[1], binary_entropy(*row[0]), 1e-12);
    EXPECT_NEAR(*row[2], 2 * *row[0], 1e-12);
    EXPECT_NEAR(*row[3], 2 * *row[0], 1e-9);
  }
}

TEST(Examples, ErasureChannelIsTightWithoutACommonPart) {
  const Matrix joint = erasure_channel(0.2);
  EXPECT_NEAR(zero_leakage_bounds(joint).u2_bits, binary_entropy(0.2), 1e-12);
  expect_exactly(hidden_optimum(joint), binary_entropy(0.2));
  expect_exactly(observed_optimum(joint), binary_entropy(0.2));
  EXPECT_NEAR(tradeoff_bounds(joint, 0.1).l3_bits, binary_entropy(0.2) + 0.1, 1e-9);
  EXPECT_EQ(common_information(joint).bits, 0);
  EXPECT_FALSE(common_information(joint).equals_mutual);
}

TEST(Examples, UsefulDataThatIsAFunctionOfTheSecretKeepsOnlyTheLeakage) {
  const Matrix joint = {{1, 0}, {1, 0}, {0, 2}};
  EXPECT_NEAR(zero_leakage_bounds(joint).least_excess_bits, 0, 1e-12);
  EXPECT_FALSE(tradeoff_bounds(joint, 0.3).may_exceed_epsilon);
  EXPECT_NEAR(observed_optimum(joint, 0.3).upper_bits, 0.3, 1e-6);
}

TEST(Examples, U2IsNotTightForThreeValues) {
  const Matrix joint = {{0, 1, 1}, {1, 0, 1}, {1, 1, 0}};
  EXPECT_NEAR(zero_leakage_bounds(joint).u2_bits, 1, 1e-12);
  expect_exactly(observed_optimum(joint), 2.0 / 3);
}

TEST(Examples, NearlyIndependentIsNotACommonPart) {
  const Matrix joint = {{1e8, 1e8 + 1}, {1e8 + 1, 1e8}};
  EXPECT_FALSE(common_information(joint).equals_mutual);
  EXPECT_TRUE(common_information({{1, 2, 0}, {3, 6, 0}, {0, 0, 5}}).equals_mutual);
}

TEST(Examples, TheBracketNeedsItsPremise) {
  const InformationRange bracket = five_bit_bracket(symmetric_channel(0.2)).value();
  EXPECT_NEAR(bracket.upper_bits - bracket.lower_bits, 5, 1e-12);
  // Here h0 = 0, and the bracket would put it below 1 - log2(3).
  EXPECT_FALSE(five_bit_bracket({{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}));
}

TEST(Examples, RemarkSevenRefinesTheStrongBound) {
  const RepresentationBounds bounds = representation_bounds({{1, 0}, {0, 1}});
  EXPECT_NEAR(bounds.sfrl_excess_bits, 5, 1e-12);
  EXPECT_NEAR(bounds.refined_excess_bits, 2.530738 + std::log2(3.530738), 1e-6);
}

TEST(Examples, StrongMeetsItsBoundWhereIntervalsDoNot) {
  const Matrix joint = drifting_source(192);
  const RepresentationBounds bounds = representation_bounds(joint);
  EXPECT_GT(measure_representation(joint, interval_representation(joint)).excess_bits,
            bounds.sfrl_excess_bits);
  const RepresentationMeasures strong = measure_representation(joint, strong_representation(joint));
  EXPECT_LT(strong.excess_bits, 0.4);
  EXPECT_LE(strong.outputs, bounds.sfrl_outputs);
}

TEST(Examples, PriorityBoundsStopAtTheEntropyOfTheOtherSecret) {
  const PriorityBounds bounds = priority_bounds(parity_source(), 2, 1.5);
  EXPECT_EQ(bounds.alpha, 1);
  EXPECT_NEAR(bounds.l1_bits, 1, 1e-12);
  EXPECT_NEAR(bounds.l3_bits, 1, 1e-12);
  EXPECT_NEAR(bounds.upper_bits, 1.5, 1e-12);
  EXPECT_NEAR(kept_bits(design(paired_counts(parity_source(), 2), priority_problem("efrl", 1.5))),
              1, 1e-9);
}

TEST(Arguments, RowsAndColumnsOfZerosDoNotCount) {
  const Matrix padded = {{0, 0, 0, 0}, {0, 5, 2, 1}, {0, 0, 0, 0}, {0, 1, 3, 4}, {0, 2, 0, 7}};
  const Matrix joint = {{5, 2, 1}, {1, 3, 4}, {2, 0, 7}};
  EXPECT_EQ(representation_bounds(padded).frl_outputs, 7);
  EXPECT_NEAR(hidden_optimum(padded).lower_bits, hidden_optimum(joint).lower_bits, 1e-9);
  EXPECT_NEAR(measure_representation(padded, extended(padded, strong_representation(padded), 0.1))
                  .information_bits,
              measure_representation(joint, extended(joint, strong_representation(joint), 0.1))
                  .information_bits,
              1e-9);
}

TEST(Arguments, BadOnesAreNamed) {
  const Matrix joint = symmetric_channel(0.1);
  const Representation base = interval_representation(joint);
  for (const Matrix& bad : std::vector<Matrix>{{}, {{}}, {{0}}, {{1, 2}, {1}}, {{-1}}, {{NAN}}}) {
    EXPECT_THROW(entropies_of(bad), InputError);
  }
  EXPECT_TRUE(fails_with([&] { hidden_optimum(joint, -1); }, {"epsilon is -1"}));
  EXPECT_TRUE(fails_with([&] { weighted_lower_bounds(joint, -0.1); }, {"epsilon is -0.1"}));
  EXPECT_TRUE(fails_with([&] { weighted_lower_bounds(joint, 1); }, {"not below I(S;Y)"}));
  EXPECT_TRUE(fails_with([&] { extended(joint, base, NAN); }, {"finite"}));
  EXPECT_TRUE(fails_with([&] { extended(joint, extended(joint, base, 0.1), 0.1); }, {"already"}));
  EXPECT_TRUE(fails_with([&] { priority_bounds(joint, 3, 0.1); }, {"not a multiple"}));
  EXPECT_TRUE(fails_with([&] { priority_bounds(joint, 0, 0.1); }, {"not a multiple"}));
  EXPECT_TRUE(fails_with([&] { measure_representation(symmetric_channel(0.2), base); },
                         {"not of this matrix"}));
  EXPECT_TRUE(fails_with(
      [&] {
        measure_representation(joint, {{{0, 2}}, {1}});
      },
      {"entries below 2"}));
  EXPECT_TRUE(fails_with([&] { observed_optimum(drifting_source(257)); }, {"up to 256"}));
}

TEST(Arguments, AKernelTooLargeToHoldIsRefused) {
  std::mt19937_64 random(1);
  Matrix joint(4000, std::vector<double>(3));
  for (auto& row : joint) {
    std::generate(row.begin(), row.end(), [&] { return static_cast<double>(random() % 100'000); });
  }
  try {
    interval_representation(joint);
    FAIL();
  } catch (const InputError& error) {
    EXPECT_NE(std::string(error.what()).find("at most 5000 outputs"), std::string::npos);
  }
}

}  // namespace
}  // namespace leakbound
