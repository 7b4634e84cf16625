#include "grouping/distances.h"

#include <gtest/gtest.h>

#include <numeric>

#include "base/mixing.h"
#include "support/targets.h"

namespace leakbound {
namespace {

Points random_points(std::size_t rows, std::size_t columns, std::size_t ranked,
                     SearchRandom& random) {
  Points points{columns, ranked};
  for (std::size_t cell = 0; cell < rows * columns; ++cell) {
    points.bytes.push_back(
        static_cast<std::uint8_t>(random.below(cell % columns < ranked ? 256 : 3) * 127));
  }
  return points;
}

std::vector<std::uint32_t> backwards(std::size_t rows) {
  std::vector<std::uint32_t> order(rows);
  std::iota(order.rbegin(), order.rend(), 0);
  return order;
}

TEST(Distances, AreThoseOfThePlainSum) {
  with_each_target([] {
    SearchRandom random(1);
    Distances distances;
    for (const auto& [rows, columns, ranked] : std::vector<std::array<std::size_t, 3>>{
             {1, 1, 0}, {65, 13, 5}, {7, 6, 6}, {64, 7, 0}, {20, 40, 13}, {3, 4000, 9}}) {
      const Points points = random_points(rows, columns, ranked, random);
      const std::vector<std::uint32_t> order = backwards(rows);
      distances.measure(points, order);
      for (Seat seat = 0; seat < distances.empty_seat(); ++seat) {
        for (std::size_t other = 0; other < rows; ++other) {
          ASSERT_EQ(distances.from_seat(seat)[other],
                    std::min<std::size_t>(points.distance(order[seat], order[other]), 65535));
          ASSERT_EQ(distances.from_seat(distances.empty_seat())[other], 0);
        }
      }
    }
  });
}

TEST(Distances, CountACategoryAsOneAndARankUpToThat) {
  const Points points{2, 1, {10, 7, 25, 7, 200, 8}};
  EXPECT_EQ(points.distance(0, 1), 15);
  EXPECT_EQ(points.distance(0, 2), 2 * kColumnDistance);
}

constexpr std::size_t kTestGroups = 12;

void expect_sums_and_nearest(const Points& points, const std::vector<std::vector<Seat>>& groups,
                             Distances& distances) {
  std::vector<float> per_member;
  per_member.reserve(groups.size());
  for (const std::vector<Seat>& members : groups) {
    per_member.push_back(1 / static_cast<float>(members.size()));
  }
  distances.find_nearest_groups(per_member);
  for (Seat seat = 0; seat < distances.empty_seat(); ++seat) {
    std::vector<double> means;
    for (std::size_t group = 0; group < groups.size(); ++group) {
      std::size_t sum = 0;
      for (const Seat member : groups[group]) {
        sum += points.distance(seat, member);
      }
      ASSERT_EQ(distances.to_group(group)[seat], sum);
      means.push_back(static_cast<double>(sum) * per_member[group]);
    }
    std::vector<double> sorted = means;
    std::ranges::sort(sorted);
    for (std::size_t rank = 0; rank < kNearGroups; ++rank) {
      // The kernel compares means in steps of a quarter.
      ASSERT_NEAR(means.at(distances.nearest_group(seat, rank)), sorted[rank], 0.25);
    }
  }
}

TEST(Distances, KeepTheSumsToEachGroupThroughTrades) {
  with_each_target([] {
    SearchRandom random(2);
    const Points points = random_points(5 * kTestGroups, 9, 3, random);
    std::vector<std::uint32_t> rows = backwards(5 * kTestGroups);
    std::ranges::reverse(rows);
    std::vector<std::vector<Seat>> groups(kTestGroups);
    for (const std::uint32_t row : rows) {
      groups[row % kTestGroups].push_back(static_cast<Seat>(row));
    }
    Distances distances;
    distances.measure(points, rows);
    for (std::size_t group = 0; group < kTestGroups; ++group) {
      distances.sum_by_group(group, groups[group]);
    }
    distances.trade(groups[0][0], 0, 1, groups[1][0]);
    std::swap(groups[0][0], groups[1][0]);
    distances.trade(groups[2].back(), 2, 3, distances.empty_seat());
    groups[3].push_back(groups[2].back());
    groups[2].pop_back();
    expect_sums_and_nearest(points, groups, distances);
  });
}

}  // namespace
}  // namespace leakbound
