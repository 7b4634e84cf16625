#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "leakbound/representation.h"
#include "leakbound/tradeoff.h"
#include "representation/sources.h"

namespace leakbound {
namespace {

constexpr double kClose = 1e-9;

// Random sources from 2 by 2 to 4 by 5.
class Lemmas : public testing::TestWithParam<std::size_t> {
 protected:
  std::mt19937_64 random{GetParam()};
  const Matrix joint = random_source(2 + GetParam() % 3, 2 + GetParam() % 4, random);
  const Entropies e = entropies_of(joint);
  const double epsilon = e.mutual_bits * static_cast<double>(1 + random() % 9) / 10;
};

TEST_P(Lemmas, PlainRepresentationsLeakNothing) {
  const RepresentationBounds promised = representation_bounds(joint);
  const ZeroLeakageBounds bounds = zero_leakage_bounds(joint);
  for (const Representation& u : {interval_representation(joint), peeled_representation(joint),
                                  strong_representation(joint)}) {
    const RepresentationMeasures found = measure_representation(joint, u);
    EXPECT_LE(found.outputs, promised.frl_outputs);
    EXPECT_LE(found.entropy_bits, promised.most_entropy_bits + kClose);
    EXPECT_GE(found.excess_bits, bounds.least_excess_bits - kClose);
    EXPECT_GE(found.information_bits, bounds.l1_bits - kClose);
    EXPECT_LE(found.information_bits, bounds.u2_bits + kClose);
  }
}

TEST_P(Lemmas, PerfectPrivacyOptimaLieBetweenTheirBounds) {
  const ZeroLeakageBounds bounds = zero_leakage_bounds(joint);
  const InformationRange g0 = hidden_optimum(joint);
  const InformationRange h0 = observed_optimum(joint);
  ASSERT_TRUE(g0.is_exact() && h0.is_exact());
  EXPECT_LE(std::max({bounds.l1_bits, bounds.l2_bits, g0.lower_bits}), h0.lower_bits + kClose);
  EXPECT_LE(h0.lower_bits, bounds.u2_bits + kClose);
  EXPECT_NEAR(measure_representation(joint, strong_representation(joint)).information_bits,
              h0.lower_bits, kClose);
  if (joint[0].size() == 2) {
    EXPECT_NEAR(h0.lower_bits, bounds.u2_bits, kClose);
    EXPECT_NEAR(measure_representation(joint, interval_representation(joint)).information_bits,
                bounds.u2_bits, kClose);
  }
  if (const auto bracket = five_bit_bracket(joint)) {
    EXPECT_LE(bracket->lower_bits, h0.lower_bits);
    EXPECT_GE(bracket->upper_bits, h0.lower_bits);
  }
}

TEST_P(Lemmas, ExtensionsSpendExactlyTheLeakage) {
  const RepresentationBounds promised = representation_bounds(joint, epsilon);
  const TradeoffBounds bounds = tradeoff_bounds(joint, epsilon);
  const Representation base = strong_representation(joint);
  const RepresentationMeasures found =
      measure_representation(joint, extended(joint, base, epsilon));
  EXPECT_NEAR(found.leakage_bits, epsilon, kClose);
  EXPECT_NEAR(
      found.information_bits,
      std::lerp(measure_representation(joint, base).information_bits, e.useful_bits, bounds.alpha),
      kClose);
  EXPECT_GE(found.information_bits, std::max(bounds.l1_bits, bounds.l2_bits) - kClose);
  EXPECT_LE(found.excess_bits, promised.esfrl_excess_bits);
  EXPECT_LE(found.outputs, promised.esfrl_outputs);
  EXPECT_LE(found.entropy_bits, promised.most_entropy_bits + kClose);
  EXPECT_GE(found.entropy_bits, promised.least_entropy_bits - kClose);
  EXPECT_TRUE(!bounds.must_exceed_epsilon || found.information_bits > epsilon);

  const RepresentationMeasures shared =
      measure_representation(joint, time_shared(joint, base, epsilon));
  EXPECT_NEAR(shared.leakage_bits, epsilon, kClose);
  EXPECT_GE(shared.information_bits, std::max(found.information_bits, bounds.l3_bits) - kClose);
  EXPECT_LE(shared.information_bits, bounds.upper_bits + kClose);
}

// The certificate shares no code with measure_representation(), and works from the integer kernel.
TEST_P(Lemmas, CertificatesAgreeWithTheMeasures) {
  const Design built = design(counts_of(joint), method_problem("efrl", "mi", epsilon));
  const RepresentationMeasures found =
      measure_representation(joint, extended(joint, interval_representation(joint), epsilon));
  EXPECT_NEAR(kept_bits(built), found.information_bits, 1e-8);
  EXPECT_NEAR(leakage_of(built, "mi"), epsilon, kClose);
  EXPECT_NEAR(leakage_of(built, "l1"), found.l1, kClose);
  EXPECT_NEAR(built.mechanism.certificate().extra_leakage_given_useful_bits, found.excess_bits,
              1e-8);
  EXPECT_EQ(undetermined_bits(built.mechanism), 0);
}

TEST_P(Lemmas, WeightedFormsSpendWhatPinskerAllows) {
  const double distance = std::sqrt(2 * epsilon * std::numbers::ln2);
  const WeightedLowerBounds bounds = weighted_lower_bounds(joint, distance);
  EXPECT_NEAR(bounds.leakage_bits, epsilon, kClose);
  EXPECT_LE(measure_representation(joint, extended(joint, interval_representation(joint), epsilon))
                .weighted_l1,
            distance);
  for (const std::string method : {"efrl", "esfrl"}) {
    const Design built = design(counts_of(joint), method_problem(method, "weighted-l1", distance));
    const MechanismSpec& spec = built.mechanism.spec();
    EXPECT_NEAR(leakage_of(built, "mi"), epsilon, kClose);
    EXPECT_EQ(spec.criterion.max_outputs, spec.outputs.size());
    EXPECT_GT(spec.outputs.size(), joint[0].size());
    EXPECT_LE(spec.outputs.size(), method == "efrl" ? bounds.l1_outputs : bounds.l2_outputs);
    EXPECT_GE(kept_bits(built), (method == "efrl" ? bounds.l1_bits : bounds.l2_bits) - kClose);
    EXPECT_EQ(undetermined_bits(built.mechanism), 0);
  }
}

TEST_P(Lemmas, ACommonPartMakesTheUpperBoundTight) {
  // Two blocks, within each of which S and Y are independent.
  Matrix blocks(4, std::vector<double>(2 * joint[0].size()));
  for (std::size_t s = 0; s < 4; ++s) {
    for (std::size_t y = 0; y < joint[0].size(); ++y) {
      blocks[s][2 * y + s % 2] = static_cast<double>(s + 1) * joint[s % 2][y];
    }
  }
  const CommonInformation common = common_information(blocks);
  EXPECT_TRUE(common.equals_mutual);
  EXPECT_FALSE(common.secret_is_function);
  EXPECT_NEAR(common.bits, entropies_of(blocks).mutual_bits, kClose);
  const TradeoffBounds bounds = tradeoff_bounds(blocks, common.bits / 2);
  EXPECT_NEAR(bounds.l3_bits, bounds.upper_bits, kClose);
  EXPECT_LE(common_information(joint).bits, e.mutual_bits + kClose);
}

TEST_P(Lemmas, ThePrioritisedMechanismMeetsTheoremEight) {
  const Matrix pairs = random_source(2 * joint.size(), 3, random);
  const double budget = 0.11 * static_cast<double>(GetParam() % 12);
  const PriorityBounds bounds = priority_bounds(pairs, 2, budget);
  const Design built = design(paired_counts(pairs, 2), priority_problem("esfrl", budget));
  const PriorityLeakage split = built.mechanism.certificate().priority.value();
  EXPECT_LE(split.priority_bits, split.other_bits + kClose);
  EXPECT_NEAR(leakage_of(built, "mi"), split.other_bits, kClose);
  EXPECT_TRUE(bounds.alpha == 1 || std::abs(split.other_bits - budget) < kClose);
  EXPECT_GE(kept_bits(built), std::max({bounds.l1_bits, bounds.l2_bits, bounds.l3_bits}) - kClose);
  EXPECT_LE(kept_bits(built), bounds.upper_bits + kClose);
  EXPECT_NEAR(undetermined_bits(built.mechanism), 0, 1e-12);
  EXPECT_NEAR(kept_bits(design(paired_counts(pairs, 2), priority_problem("efrl", budget))),
              measure_representation(
                  pairs, extended_with_priority(pairs, 2, interval_representation(pairs), budget))
                  .information_bits,
              1e-8);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Lemmas, testing::Range<std::size_t>(0, 24));

}  // namespace
}  // namespace leakbound
