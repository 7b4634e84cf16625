#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "release/draw/sampler.h"
#include "release/draw/tag_sort.h"
#include "sampling/statistics.h"

namespace leakbound {
namespace {

TEST(RandomBelow, IsUniformWhereARemainderWouldNotBe) {
  RandomStream random(test_key(), 0);
  constexpr std::uint64_t kThirdOfAll = std::uint64_t{1} << 62U;
  std::vector<double> observed(9);
  for (int i = 0; i < 20'000; ++i) {
    const std::uint64_t value = random.below(3 * kThirdOfAll);
    ++observed.at(3 * (value / kThirdOfAll) + value % 3);
  }
  EXPECT_TRUE(follows(observed, std::vector<double>(9, 1.0 / 9)));
}

TEST(Urn, GivesEveryOrderTheSameChance) {
  RandomStream random(test_key(), 0);
  std::map<std::string, double> orders;
  for (int i = 0; i < 30'000; ++i) {
    std::string order;
    for (Urn urn({2, 0, 1, 0, 2}); !urn.empty();) {
      order += std::to_string(urn.take(random));
    }
    ++orders[order];
  }
  std::vector<double> observed;
  std::string order = "00244";
  do {
    observed.push_back(orders[order]);
  } while (std::next_permutation(order.begin(), order.end()));
  EXPECT_EQ(orders.size(), 30);
  EXPECT_TRUE(follows(observed, std::vector<double>(30, 1.0 / 30)));
}

TEST(Urn, HoldsASingleKind) {
  RandomStream random(test_key(), 0);
  Urn urn({1});
  EXPECT_EQ(urn.take(random), 0);
  EXPECT_TRUE(urn.empty());
}

TEST(TagSort, GivesTheSameWithAnyMemory) {
  RandomStream random(test_key(), 0);
  std::vector<std::pair<Tag, std::string>> items;
  for (int i = 0; i < 5000; ++i) {
    const std::size_t size = i % 1000 == 0 ? 70'000 : random.below(20);
    items.push_back({{random.below(50), random.next()}, std::string(size, static_cast<char>(i))});
  }
  auto expected = items;
  std::ranges::sort(expected);
  for (const std::size_t memory : {std::size_t{500}, std::size_t{100'000}, std::size_t{1} << 30U}) {
    TagSort sort("t.csv", memory);
    for (const auto& [tag, text] : items) {
      sort.add(tag, text);
    }
    decltype(items) sorted;
    sort.drain([&](const Tag& tag, std::string_view text) { sorted.emplace_back(tag, text); });
    EXPECT_TRUE(sorted == expected) << memory;
  }
}

}  // namespace
}  // namespace leakbound
