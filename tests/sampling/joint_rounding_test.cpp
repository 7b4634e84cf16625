#include "release/draw/joint_rounding.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <utility>

#include "leakbound/mechanism_spec.h"
#include "sampling/statistics.h"

namespace leakbound {
namespace {

/// Each cohort spreads from 1 to 9 rows over a random choice of the lines.
std::vector<ExpectedCount> random_expected_counts(std::mt19937_64& random, std::uint32_t cohorts,
                                                  std::uint32_t lines) {
  std::vector<ExpectedCount> table;
  for (std::uint32_t cohort = 0; cohort < cohorts; ++cohort) {
    const std::uint64_t rows = 1 + random() % 9;
    const auto secret = static_cast<std::uint32_t>(random() % 3);
    std::uint64_t left = kKernelDenominator;
    for (std::uint32_t line = 0; line < lines; ++line) {
      const bool is_last = line + 1 == lines;
      if (is_last || random() % 3 != 0) {
        const std::uint64_t weight = is_last ? left : random() % (left / 2);
        table.push_back({cohort, secret, line, Uint128{rows} * weight});
        left -= weight;
      }
    }
  }
  return table;
}

/// Whether the counts, summed by `key`, are all less than one row from their expected sums.
template <class Key>
bool sums_are_rounded(const std::vector<ExpectedCount>& table,
                      const std::vector<std::uint64_t>& counts, const Key& key) {
  std::map<decltype(key(table.front())), std::pair<Uint128, Uint128>> sums;
  for (std::size_t i = 0; i < table.size(); ++i) {
    sums[key(table[i])].first += table[i].mass;
    sums[key(table[i])].second += Uint128{counts[i]} * kKernelDenominator;
  }
  return std::ranges::all_of(sums, [](const auto& entry) {
    const auto [low, high] = std::minmax(entry.second.first, entry.second.second);
    return high - low < kKernelDenominator;
  });
}

TEST(JointRounding, RoundsEveryCellAndEveryTotalDownOrUp) {
  std::mt19937_64 random(1);
  RandomStream stream(test_key(), 0);
  for (std::uint32_t round = 0; round < 200; ++round) {
    const auto table = random_expected_counts(random, 1 + round % 23, 1 + round % 7);
    const std::vector<std::uint64_t> counts = round_jointly(table, stream);
    ASSERT_TRUE(sums_are_rounded(table, counts, [](auto e) { return e.cohort; }));
    ASSERT_TRUE(sums_are_rounded(table, counts, [](auto e) { return e.line; }));
    ASSERT_TRUE(
        sums_are_rounded(table, counts, [](auto e) { return std::pair(e.cohort, e.line); }));
    ASSERT_TRUE(
        sums_are_rounded(table, counts, [](auto e) { return std::pair(e.secret, e.line); }));
  }
}

TEST(JointRounding, KeepsTheMeanOfEveryCell) {
  constexpr int kDraws = 4000;
  std::mt19937_64 random(2);
  RandomStream stream(test_key(), 0);
  const auto table = random_expected_counts(random, 8, 4);
  std::vector<double> times_up(table.size());
  for (int draw = 0; draw < kDraws; ++draw) {
    const std::vector<std::uint64_t> counts = round_jointly(table, stream);
    for (std::size_t i = 0; i < table.size(); ++i) {
      times_up[i] += Uint128{counts[i]} * kKernelDenominator > table[i].mass ? 1 : 0;
    }
  }
  for (std::size_t i = 0; i < table.size(); ++i) {
    const double up = static_cast<double>(table[i].mass % kKernelDenominator) / kKernelDenominator;
    EXPECT_NEAR(times_up[i], kDraws * up, 1 + 5 * std::sqrt(kDraws * up * (1 - up))) << i;
  }
}

TEST(JointRounding, MakesTotalsWholeOnlyWhenTheyNearlyAre) {
  constexpr Uint128 kRow = kKernelDenominator;
  // Line 0 has 7 units too many. Cohort 0 has only 3 to give, so the rest must come by cohort 1.
  const std::vector<ExpectedCount> near = {
      {0, 0, 0, 3},        {0, 0, 1, 2 * kRow - 3}, {1, 0, 0, kRow + 4}, {1, 0, 2, kRow - 4},
      {2, 1, 1, kRow / 2}, {2, 1, 2, kRow / 2},     {3, 1, 1, kRow / 2}, {3, 1, 2, kRow / 2}};
  std::vector<ExpectedCount> table = near;
  EXPECT_EQ(make_line_totals_whole(table, 6), LineTotals::kFractional);
  EXPECT_TRUE(std::ranges::equal(table, near, {}, &ExpectedCount::mass, &ExpectedCount::mass));

  EXPECT_EQ(make_line_totals_whole(table, 7), LineTotals::kMadeWhole);
  std::vector<Uint128> by_line(3);
  std::vector<Uint128> by_cohort(4);
  for (std::size_t i = 0; i < table.size(); ++i) {
    by_line[table[i].line] += table[i].mass;
    by_cohort[table[i].cohort] += table[i].mass;
    EXPECT_TRUE(table[i].mass <= near[i].mass + 7 && near[i].mass <= table[i].mass + 7) << i;
  }
  EXPECT_TRUE(by_line == (std::vector{kRow, 3 * kRow, 2 * kRow}));
  EXPECT_TRUE(by_cohort == (std::vector{2 * kRow, 2 * kRow, kRow, kRow}));
  EXPECT_EQ(make_line_totals_whole(table, 7), LineTotals::kWhole);
}

}  // namespace
}  // namespace leakbound
