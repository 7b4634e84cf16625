#include "coding/exposed_people.h"

#include <gtest/gtest.h>

#include <string>

namespace leakbound {
namespace {

/// A table of values, each with its people of the secrets neg and pos.
class Exposure : public testing::Test {
 protected:
  Exposure() {
    spec.secret = {"s"};
    spec.useful = spec.reads = spec.columns = {"y"};
  }

  void add_values(int values, std::uint64_t neg, std::uint64_t pos) {
    for (int i = 0; i < values; ++i) {
      const std::string value = "v" + std::to_string(next_value++);
      for (const auto& [secret, rows] : {std::pair("neg", neg), std::pair("pos", pos)}) {
        if (rows > 0) {
          counts.add({secret, value}, Weight(rows));
        }
      }
    }
  }

  [[nodiscard]] ExposedPeople people() const { return find_exposed_people(counts, spec).value(); }

  /// How many more are exposed once the table has one more value.
  std::uint64_t exposed_by(std::uint64_t neg, std::uint64_t pos) {
    const std::uint64_t before = people().all.exposed;
    add_values(1, neg, pos);
    return people().all.exposed - before;
  }

  Counts counts{{"s", "y"}};
  MechanismSpec spec;
  int next_value = 0;
};

TEST_F(Exposure, NeedsFewHoldersOrAFewMoreWhoShareAnUnusualSecret) {
  add_values(1, 9000, 1000);
  EXPECT_EQ(exposed_by(5, 4), 9U);
  EXPECT_EQ(exposed_by(9, 0), 9U);
  EXPECT_EQ(exposed_by(5, 5), 0U);
  EXPECT_EQ(exposed_by(10, 0), 0U);
  EXPECT_EQ(exposed_by(2, 8), 8U);
  EXPECT_EQ(exposed_by(4, 15), 0U);
  EXPECT_EQ(exposed_by(0, 29), 29U);
  EXPECT_EQ(exposed_by(0, 30), 0U);
}

TEST_F(Exposure, ExemptsNoSecretWhenNoneHasAMajority) {
  add_values(1, 500, 500);
  add_values(1, 20, 0);
  add_values(1, 0, 20);
  EXPECT_EQ(people().all.exposed, 40U);
}

TEST_F(Exposure, IsTooMuchOverTwoPercentOfTheTable) {
  add_values(1, 490, 490);
  add_values(10, 1, 1);
  EXPECT_FALSE(people().are_too_many());
  add_values(1, 1, 0);
  EXPECT_TRUE(people().are_too_many());
}

TEST_F(Exposure, IsTooMuchOverATenthOfASecretThatFiftyHold) {
  add_values(1, 9000, 43);
  add_values(6, 0, 1);
  EXPECT_FALSE(people().are_too_many());
  EXPECT_EQ(people().worst_rare.exposed, 6U);
  add_values(1, 100, 1);
  EXPECT_TRUE(people().are_too_many());
  EXPECT_EQ(people().worst_common.who, "with 'pos' in 's'");
  add_values(1, 100, 10);
  EXPECT_FALSE(people().are_too_many());
}

TEST_F(Exposure, CountsManyRareSecretsAsOne) {
  add_values(1, 9000, 1000);
  for (int i = 0; i < 10; ++i) {
    counts.add({"illness " + std::to_string(i), "ward " + std::to_string(i)}, Weight(5));
  }
  EXPECT_TRUE(people().are_too_many());
}

TEST_F(Exposure, JudgesEachSecretColumnByItself) {
  Counts both({"s", "sex", "y"});
  for (const char* sex : {"f", "m"}) {
    both.add({"neg", sex, "town"}, Weight(500));
    both.add({"pos", sex, "ward"}, Weight(10));
  }
  counts = both;
  spec.secret = {"s", "sex"};
  EXPECT_EQ(people().all.exposed, 20U);
}

TEST_F(Exposure, IsNilWhenTheDesignLeavesTheValuesAsTheyAre) {
  add_values(2, 3, 3);
  spec.outputs = {{"v0"}, {"v1"}};
  spec.kernel = {{{"v0"}, {0}, {kKernelDenominator}}, {{"v1"}, {1}, {kKernelDenominator}}};
  EXPECT_EQ(people().all.exposed, 0U);
  spec.kernel[1].outputs = {0};
  EXPECT_EQ(people().all.exposed, 12U);
}

}  // namespace
}  // namespace leakbound
