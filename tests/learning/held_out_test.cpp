// The test on held-out rows, against populations whose truth is known.

#include "certify/held_out.h"

#include <gtest/gtest.h>

#include <cmath>

#include "base/mixing.h"
#include "leakbound/audit.h"
#include "leakbound/matrix.h"

namespace leakbound {
namespace {

/// P(s, cell), with a rare secret value.
Matrix three_secrets() { return {{0.30, 0.20, 0.10}, {0.10, 0.12, 0.13}, {0.01, 0.01, 0.03}}; }
Matrix two_secrets() { return {{0.15, 0.20, 0.25}, {0.18, 0.13, 0.09}}; }

/// By cell and output.
Matrix noisy_kernel() { return {{1, 0}, {0.5, 0.5}, {0.125, 0.875}}; }

double true_leakage(const Matrix& joint, const std::string& criterion) {
  Matrix by_output(joint.size(), std::vector<double>(2));
  for (std::size_t s = 0; s < joint.size(); ++s) {
    for (std::size_t cell = 0; cell < 3; ++cell) {
      for (std::size_t output = 0; output < 2; ++output) {
        by_output[s][output] += joint[s][cell] * noisy_kernel()[cell][output];
      }
    }
  }
  return inspect(counts_of(by_output), {"S"}, {"Y"}).disclosure.leakage.at(criterion);
}

bool passes_on_sample(const Matrix& joint, const Criterion& bound, double confidence,
                      std::size_t rows, SearchRandom& random) {
  std::vector<HeldOutRows> secrets(joint.size(), {std::vector<double>(3), noisy_kernel()});
  std::vector<std::uint64_t> sizes(joint.size());
  for (std::size_t row = 0; row < rows; ++row) {
    std::size_t place = 0;
    double left = random.uniform() - joint[0][0];
    while (left > 0 && place + 1 < 3 * joint.size()) {
      ++place;
      left -= joint[place / 3][place % 3];
    }
    ++secrets[place / 3].rows[place % 3];
    ++sizes[place / 3];
  }
  return HeldOutTest(sizes, bound, confidence).passes(secrets);
}

class EachCriterion : public testing::TestWithParam<const char*> {};

TEST_P(EachCriterion, SeldomPassesABoundThatIsJustFalse) {
  constexpr int kTrials = 150;
  SearchRandom random(1);
  for (const Matrix& joint : {two_secrets(), three_secrets()}) {
    const Criterion bound{GetParam(), 0.999 * true_leakage(joint, GetParam())};
    for (const std::size_t rows : {12, 100, 1500}) {
      int passed = 0;
      for (int trial = 0; trial < kTrials; ++trial) {
        passed += passes_on_sample(joint, bound, 0.8, rows, random) ? 1 : 0;
      }
      // Without a margin, about half would.
      EXPECT_LE(passed, 0.2 * kTrials) << rows;
    }
  }
}

TEST_P(EachCriterion, PassesATrueBoundOnceTheRowsAreEnough) {
  SearchRandom random(2);
  for (const Matrix& joint : {two_secrets(), three_secrets()}) {
    const Criterion bound{GetParam(), 1.15 * true_leakage(joint, GetParam())};
    EXPECT_TRUE(passes_on_sample(joint, bound, 0.95, 200'000, random));
    EXPECT_FALSE(passes_on_sample(joint, bound, 0.95, 30, random));
  }
}

TEST_P(EachCriterion, PassesAConstantOutputAtZeroWithoutAnyRows) {
  const HeldOutRows nobody{{0, 0}, {{0.25, 0.75}, {0.25, 0.75}}};
  EXPECT_TRUE(HeldOutTest({0, 0}, {GetParam(), 0}, 0.99).passes({nobody, nobody}));
}

INSTANTIATE_TEST_SUITE_P(HeldOut, EachCriterion,
                         testing::Values("parity", "ldp", "lift", "max-lift", "l1"));

TEST(HeldOut, TakesTheWorstCellForASecretValueWithoutRows) {
  const Matrix kernel = {{0.625, 0.375}, {0.375, 0.625}};
  const std::vector<HeldOutRows> secrets = {{{5e5, 5e5}, kernel}, {{0, 0}, kernel}};
  EXPECT_TRUE(HeldOutTest({1'000'000, 0}, {"parity", 0.126}, 0.95).passes(secrets));
  EXPECT_FALSE(HeldOutTest({1'000'000, 0}, {"parity", 0.125}, 0.95).passes(secrets));
}

TEST(HeldOut, AddsUpTheGapsOfSeveralOutputsUnderParity) {
  const Matrix kernel = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
  const std::vector<HeldOutRows> secrets = {{{3e5, 2e5, 2e5, 3e5}, kernel},
                                            {{2e5, 3e5, 3e5, 2e5}, kernel}};
  EXPECT_FALSE(HeldOutTest({1'000'000, 1'000'000}, {"parity", 0.2}, 0.95).passes(secrets));
  EXPECT_TRUE(HeldOutTest({1'000'000, 1'000'000}, {"parity", 0.203}, 0.95).passes(secrets));
}

}  // namespace
}  // namespace leakbound
