#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "leakbound/error.h"
#include "release/checks/partition_evidence.h"
#include "release/checks/partition_watch.h"

namespace leakbound {
namespace {

using Numbers = std::vector<std::uint64_t>;
using Positions = std::vector<std::size_t>;

class Partitions : public testing::Test {
 protected:
  /// `rule` gives the value of a row from its partition. A value's thousands are its kept cell.
  template <typename Rule>
  bool is_noticed(std::uint64_t partitions, std::uint64_t rows_each, Rule rule,
                  double false_alarms = kPartitionFalseAlarms / 2) {
    PartitionCounts counts(1);
    for (std::uint64_t row = 0; row < partitions * rows_each; ++row) {
      const auto value = static_cast<std::uint64_t>(rule(row / rows_each));
      counts.add(row / rows_each,
                 counts.kind_of({std::to_string(value / 1000)}, {std::to_string(value % 1000)}), 1);
    }
    return !counts.followed(false_alarms).empty();
  }
  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
  bool chance(std::uint64_t percent) { return below(100) < percent; }

 private:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937_64 random_{1};
};

double mean_over_all_deals(Numbers values, const Numbers& partitions) {
  double sum = 0;
  double deals = 0;
  for (bool more = true; more; more = std::ranges::next_permutation(values).found) {
    std::vector<PartitionCell> cells;
    cells.reserve(values.size());
    for (std::size_t row = 0; row < values.size(); ++row) {
      cells.push_back({.partition = partitions[row], .value = values[row], .rows = 1});
    }
    sum += std::exp(evidence_of_partitioning({cells}));
    ++deals;
  }
  return sum / deals;
}

// The bound on false alarms rests on these two.
TEST_F(Partitions, EvidenceAveragesAtMostOneOverAllDeals) {
  for (const double mean :
       {mean_over_all_deals({0, 0, 0, 0, 0, 1, 1, 1, 1, 1}, {0, 0, 0, 0, 0, 1, 1, 1, 1, 1}),
        mean_over_all_deals({0, 0, 0, 0, 1, 1, 2, 3}, {0, 0, 0, 1, 1, 1, 2, 2}),
        mean_over_all_deals({0, 0, 0, 1, 1, 1, 2, 2}, {5, 9, 9, 7, 7, 7, 7, 7})}) {
    EXPECT_LE(mean, 1 + 1e-12);
    EXPECT_GT(mean, 0.5);
  }
}

TEST_F(Partitions, EvidenceAveragesAtMostOneWithLargeCounts) {
  const auto log_choose = [](double n, double k) {
    return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
  };
  // A partition takes 300 of 500 + 700 rows. No guesser can overdraw a value, so none wastes a
  // chance, and the mean is exactly 1 in one of the two directions.
  double mean = 0;
  for (std::uint64_t k = 0; k <= 300; ++k) {
    const auto x = static_cast<double>(k);
    const double evidence =
        evidence_of_partitioning({{{0, 0, k}, {0, 1, 300 - k}, {1, 0, 500 - k}, {1, 1, 400 + k}}});
    mean +=
        std::exp(log_choose(500, x) + log_choose(700, 300 - x) - log_choose(1200, 300) + evidence);
  }
  EXPECT_LE(mean, 1 + 1e-9);
  EXPECT_GT(mean, 0.75);
}

TEST_F(Partitions, SeldomWarnsOfRandomlyDealtRows) {
  int alarms = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const std::uint64_t values = 2 + below(trial % 2 == 0 ? 2 : 40);
    const auto any = [&](auto) { return below(values); };
    alarms += is_noticed(2 + below(12), 1 + below(30), any, kPartitionFalseAlarms) ? 1 : 0;
  }
  EXPECT_LE(alarms, 3);
}

TEST_F(Partitions, KeepsItsPrecisionOnATrillionRows) {
  const auto evidence = [](std::uint64_t excess) {
    constexpr std::uint64_t kEach = 5'000'000'000;
    std::vector<PartitionCell> cells;
    for (std::uint64_t partition = 0; partition < 100; ++partition) {
      cells.push_back({partition, partition % 2, kEach + excess});
      cells.push_back({partition, 1 - (partition % 2), kEach - excess});
    }
    return evidence_of_partitioning({cells});
  };
  // A random deal has a standard deviation of 50,000 rows.
  EXPECT_LT(evidence(50'000), 0);
  EXPECT_GT(evidence(100'000), 20);
}

TEST_F(Partitions, HasNothingToSayOfOnePartitionOneValueOrDistinctOnes) {
  EXPECT_FALSE(is_noticed(0, 1, [](auto) { return 0; }));
  EXPECT_FALSE(is_noticed(1, 500, [&](auto) { return below(2); }));
  EXPECT_FALSE(is_noticed(20, 50, [](auto) { return 7; }));
  EXPECT_FALSE(is_noticed(9, 100, [row = 0](auto) mutable { return row++; }));
}

TEST_F(Partitions, NoticesASmallTableThatIsSplitByValue) {
  EXPECT_TRUE(is_noticed(2, 7, [](auto partition) { return partition; }));
  EXPECT_TRUE(is_noticed(3, 4, [](auto partition) { return partition; }));
  EXPECT_TRUE(is_noticed(30, 2, [](auto partition) { return partition % 2; }));
}

TEST_F(Partitions, NoticesSharesThatDiffer) {
  EXPECT_TRUE(is_noticed(2, 200, [&](auto partition) { return chance(30 + (partition * 40)); }));
  EXPECT_TRUE(is_noticed(2, 10'000, [&](auto partition) { return chance(47 + (partition * 6)); }));
  EXPECT_TRUE(is_noticed(200, 100, [&](auto partition) { return chance(40 + (partition / 10)); }));
  EXPECT_TRUE(
      is_noticed(4, 2000, [&](auto p) { return chance(30) ? (below(100) * 4) + p : below(400); }));
}

TEST_F(Partitions, NoticesOneOddPartitionOrValueAmongMany) {
  EXPECT_TRUE(is_noticed(500, 30, [&](auto partition) { return partition == 77 || chance(50); }));
  EXPECT_TRUE(
      is_noticed(2, 5000, [&](auto p) { return p == 0 && below(150) == 0 ? 99 : below(99); }));
}

TEST_F(Partitions, LooksOnlyAmongRowsThatShareTheirKeptCells) {
  EXPECT_FALSE(is_noticed(4, 500, [&](auto p) { return (p / 2 * 1001) + below(2); }));
  // Split one way in the first stratum, and the other way in the second.
  EXPECT_TRUE(is_noticed(2, 50, [&](auto p) { return chance(50) ? p : 1001 - p; }));
}

TEST_F(Partitions, NamesOnlyTheColumnsThatAreFollowedAndJoinsGroups) {
  PartitionCounts counts(2);
  Numbers folders;
  for (std::uint64_t file = 0; file < 100; ++file) {
    folders.push_back(file / 50);
    counts.add(file, counts.kind_of({}, {std::to_string(file % 2), std::to_string(file / 50)}), 1);
  }
  EXPECT_EQ(counts.followed(), Positions{});
  EXPECT_EQ(counts.followed(kPartitionFalseAlarms, folders), Positions{1});
  EXPECT_THROW(counts.kind_of({}, {"one"}), InputError);
}

}  // namespace
}  // namespace leakbound
