#include "release/checks/row_order.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "sampling/statistics.h"

namespace leakbound {
namespace {

using Values = std::vector<std::uint32_t>;

/// Feeds two workers in turn, as a pass does. A value's hundreds are its stratum.
bool is_noticed(const Values& rows, double false_alarms = 0.0025) {
  constexpr std::size_t kChunkRows = 1000;
  RowOrder order(2);
  std::array<std::map<std::uint32_t, std::size_t>, 2> numbers;
  std::array<std::vector<std::pair<std::string, std::uint32_t>>, 2> tuples;
  for (std::size_t first = 0; first < rows.size(); first += kChunkRows) {
    const std::size_t worker = first / kChunkRows % 2;
    std::vector<std::size_t> chunk;
    for (std::size_t row = first; row < std::min(rows.size(), first + kChunkRows); ++row) {
      const auto [entry, is_new] = numbers[worker].try_emplace(rows[row], tuples[worker].size());
      if (is_new) {
        tuples[worker].emplace_back(std::to_string(rows[row] % 100), rows[row] / 100);
      }
      chunk.push_back(entry->second);
    }
    order.add_rows(worker, chunk);
  }
  const auto read = [&](std::size_t worker, std::size_t tuple) {
    return RowOrder::Reading{tuples[worker][tuple].first, tuples[worker][tuple].second};
  };
  return order.follows(read, false_alarms);
}

class RowOrderTest : public testing::Test {
 protected:
  template <typename Rule>
  Values table(std::size_t rows, Rule rule) {
    Values values(rows);
    for (std::size_t row = 0; row < rows; ++row) {
      values[row] = static_cast<std::uint32_t>(rule(row));
    }
    return values;
  }
  bool chance(std::uint64_t percent) { return random.below(100) < percent; }

  RandomStream random{test_key(), 0};
};

// The bound on false alarms rests on this.
TEST_F(RowOrderTest, EvidenceAveragesAtMostOneOverAllOrders) {
  for (Values rows : {Values{0, 0, 0, 0, 0, 1, 1, 1, 1, 1}, Values{0, 0, 0, 1, 1, 2, 3}}) {
    double sum = 0;
    double orders = 0;
    do {
      sum += std::exp(evidence_of_order({rows}, 4));
      ++orders;
    } while (std::next_permutation(rows.begin(), rows.end()));
    EXPECT_LE(sum / orders, 1 + 1e-12);
    EXPECT_GT(sum / orders, 0.5);
  }
}

TEST_F(RowOrderTest, SeldomWarnsOfAShuffledTable) {
  int alarms = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const std::uint64_t values = 2 + random.below(trial % 2 == 0 ? 2 : 40);
    const Values rows = table(5 + random.below(300), [&](auto) { return random.below(values); });
    alarms += is_noticed(rows) ? 1 : 0;
  }
  EXPECT_LE(alarms, 2);
  EXPECT_FALSE(is_noticed(table(100'000, [&](auto) { return random.below(60); })));
}

TEST_F(RowOrderTest, HasNothingToSayOfOneValueOrOfDistinctOnes) {
  EXPECT_FALSE(is_noticed({7}));
  EXPECT_FALSE(is_noticed(Values(40'000, 7)));
  EXPECT_FALSE(is_noticed(table(99, [](auto row) { return row; })));
}

TEST_F(RowOrderTest, NoticesASmallSortedTable) {
  EXPECT_TRUE(is_noticed(table(14, [](auto row) { return row / 7; })));
  EXPECT_TRUE(is_noticed(table(12, [](auto row) { return row / 4; })));
  EXPECT_TRUE(is_noticed(table(500, [](auto row) { return row >= 496; })));
}

TEST_F(RowOrderTest, NoticesBlocksTrendsAndCycles) {
  EXPECT_TRUE(is_noticed(table(600, [&](auto row) { return chance(row / 50 % 2 ? 25 : 75); })));
  EXPECT_TRUE(is_noticed(table(2000, [&](auto row) { return chance(30 + row / 60); })));
  EXPECT_TRUE(is_noticed(table(200'000, [&](auto row) { return chance(42 + row / 12'500); })));
  EXPECT_TRUE(is_noticed(table(40, [](auto row) { return row % 2; })));
  EXPECT_TRUE(is_noticed(table(200, [&](auto row) { return row % 5 == 0 || chance(10); })));
  EXPECT_TRUE(is_noticed(table(200, [](auto row) { return row % 37; })));
}

TEST_F(RowOrderTest, NoticesARareValueThatTheSampleMisses) {
  const auto with_rare = [&](std::size_t gap) {
    return table(200'000, [&](auto row) {
      return row >= 70 && row < 70 + 5 * gap && row % gap == 0 ? 2 : random.below(2);
    });
  };
  EXPECT_TRUE(is_noticed(with_rare(1)));
  EXPECT_FALSE(is_noticed(with_rare(30'000)));
}

TEST_F(RowOrderTest, LooksOnlyAmongRowsThatShareTheirKeptCells) {
  for (const std::size_t rows : {400, 40'000}) {
    EXPECT_FALSE(is_noticed(table(
        rows, [&](auto row) { return row < rows / 2 ? random.below(2) : 101 + random.below(2); })));
    // Sorted one way in the first stratum, and the other way in the second.
    EXPECT_TRUE(is_noticed(table(rows, [&](auto row) {
      const bool second = chance(50);
      return (second ? 100 : 0) + (second == (row < rows / 2) ? 1 : 0);
    })));
  }
}

}  // namespace
}  // namespace leakbound
