#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <random>
#include <set>

#include "release/draw/sampler.h"
#include "sampling/statistics.h"

namespace leakbound {
namespace {

TEST(Statistics, NoticeAWrongLaw) {
  EXPECT_TRUE(follows({5050, 4950}, {0.5, 0.5}));
  EXPECT_FALSE(follows({5300, 4700}, {0.5, 0.5}));
}

TEST(RandomStream, IsChaCha20) {
  // The keystream of the zero key and the zero nonce begins 76 b8 e0 ad a0 f1 3d 90.
  EXPECT_EQ(RandomStream(RandomKey{}, 0).next(), 0x903df1a0ade0b876);
}

TEST(RandomStream, NeverRepeatsAcrossRefillsStreamsOrKeys) {
  std::set<std::uint64_t> words;
  for (const RandomKey& key : {key_from_system(), key_from_system()}) {
    for (const std::uint64_t number : {0ULL, 1ULL, 1ULL << 32U}) {
      RandomStream random(key, number);
      for (int i = 0; i < 2000; ++i) {
        words.insert(random.next());
      }
    }
  }
  EXPECT_EQ(words.size(), 12'000);
}

/// How many of the 2^52 values give each output. A bucket holds two runs, so bisection finds them.
std::map<std::uint32_t, std::uint64_t> exact_shares(const Sampler& sampler, std::size_t outputs) {
  std::map<std::uint32_t, std::uint64_t> shares;
  const std::uint64_t size = kKernelDenominator / std::bit_ceil(outputs);
  for (std::uint64_t first = 0; first < kKernelDenominator; first += size) {
    std::uint64_t run = 1;
    for (std::uint64_t step = size / 2; step > 0; step /= 2) {
      run += sampler.draw(first + run + step - 1) == sampler.draw(first) ? step : 0;
    }
    shares[sampler.draw(first)] += run;
    shares[sampler.draw(first + size - 1)] += size - run;
  }
  return shares;
}

TEST(Sampler, GivesEachOutputExactlyItsWeight) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 500; ++round) {
    std::set<std::uint64_t> cuts = {kKernelDenominator};
    for (auto count = random() % 20; count > 0; --count) {
      const std::uint64_t tiny_or_any = 1 + (random() % kKernelDenominator >> random() % 53);
      cuts.insert(round % 3 == 0 ? (1 + random() % 16) << 48U : tiny_or_any);
    }
    KernelRow row;
    std::map<std::uint32_t, std::uint64_t> expected;
    std::uint64_t previous = 0;
    for (const std::uint64_t cut : cuts) {
      row.outputs.push_back(static_cast<std::uint32_t>(100 - row.outputs.size()));
      row.weights.push_back(cut - std::exchange(previous, cut));
      expected[row.outputs.back()] = row.weights.back();
    }
    ASSERT_EQ(exact_shares(Sampler(row), cuts.size()), expected);
  }
}

testing::AssertionResult is_fair(std::uint64_t (*draw)(std::uint64_t, RandomStream&),
                                 std::uint64_t tosses, int draws) {
  RandomStream random(test_key(), tosses);
  std::vector<double> observed(tosses + 1);
  for (int i = 0; i < draws; ++i) {
    ++observed.at(draw(tosses, random));
  }
  return follows(observed, binomial_law(tosses, 0.5)) << " for " << tosses << " tosses";
}

TEST(Binomial, FollowsItsLawOnBothSidesOfEachThreshold) {
  RandomStream random(test_key(), 0);
  EXPECT_EQ(draw_heads(0, random), 0);
  for (const std::uint64_t tosses : {1, 2, 63, 64, 65, 1000}) {
    EXPECT_TRUE(is_fair(draw_heads, tosses, 50'000));
  }
  for (const std::uint64_t offset : {0, 1, 2}) {
    EXPECT_TRUE(is_fair(draw_heads, kFewestTossesForRejection - 1 + offset, 20'000));
  }
}

// With few tosses the squeeze is loose and one misplaced outcome is a large error.
TEST(Binomial, RejectionFollowsItsLawForFewTosses) {
  for (const std::uint64_t tosses : {32, 33, 200}) {
    EXPECT_TRUE(is_fair(draw_heads_by_rejection, tosses, 20'000));
  }
}

TEST(Binomial, IsNormalWithRandomLastBitsForHugeCounts) {
  RandomStream random(test_key(), 0);
  for (const std::uint64_t tosses :
       {std::uint64_t{1'000'000'000'000}, std::numeric_limits<std::uint64_t>::max()}) {
    std::vector<double> scores;
    std::vector<double> last_bits(16);
    for (int i = 0; i < 20'000; ++i) {
      const std::uint64_t heads = draw_heads(tosses, random);
      const auto excess = static_cast<std::int64_t>(heads - tosses / 2);
      scores.push_back(2 * static_cast<double>(excess) / std::sqrt(static_cast<double>(tosses)));
      ++last_bits[heads % 16];
    }
    EXPECT_TRUE(are_normal(scores));
    EXPECT_TRUE(follows(last_bits, std::vector(16, 1.0 / 16)));
  }
}

constexpr std::uint64_t kThird = kKernelDenominator / 3;
constexpr std::uint64_t kTenth = kKernelDenominator / 10;

TEST(Multinomial, FollowsTheJointLaw) {
  constexpr std::size_t kRows = 6;
  RandomStream random(test_key(), 0);
  std::vector<double> observed((kRows + 1) * (kRows + 1));
  for (int i = 0; i < 50'000; ++i) {
    const auto drawn =
        draw_multinomial(kRows, {kThird, kTenth, kKernelDenominator - kThird - kTenth}, random);
    ASSERT_EQ(drawn[0] + drawn[1] + drawn[2], kRows);
    ++observed[drawn[0] * (kRows + 1) + drawn[1]];
  }
  std::vector<double> law(observed.size());
  for (std::size_t a = 0; a <= kRows; ++a) {
    for (std::size_t b = 0; a + b <= kRows; ++b) {
      law[a * (kRows + 1) + b] = binomial_law(kRows, 1.0 / 3)[a] * binomial_law(kRows - a, 0.15)[b];
    }
  }
  EXPECT_TRUE(follows(observed, law));
}

TEST(Multinomial, ResolvesASingleUnitOfWeightInAHugeCount) {
  constexpr std::uint64_t kRows = 4000 * kKernelDenominator;
  RandomStream random(test_key(), 0);
  std::vector<double> scores;
  for (int i = 0; i < 400; ++i) {
    const auto drawn =
        draw_multinomial(kRows, {kThird, 1, kKernelDenominator - kThird - 1}, random);
    ASSERT_EQ(drawn[0] + drawn[1] + drawn[2], kRows);
    const auto excess = static_cast<std::int64_t>(drawn[0] - 4000 * kThird);
    scores.push_back(static_cast<double>(excess) / std::sqrt(static_cast<double>(kRows) * 2 / 9));
    scores.push_back((static_cast<double>(drawn[1]) - 4000) / std::sqrt(4000.0));
  }
  EXPECT_TRUE(are_normal(scores));
}

}  // namespace
}  // namespace leakbound
