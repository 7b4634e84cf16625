#include <gtest/gtest.h>

#include <array>
#include <string>

#include "support/errors.h"
#include "support/files.h"
#include "table/count/tally.h"

namespace leakbound {
namespace {

/// The parameter is the number of threads.
class Combinations : public testing::TestWithParam<unsigned> {
 protected:
  /// In chunks so small that every worker meets most tuples.
  Counts counted(const std::string& text, const TupleLimits& limits,
                 const Columns& columns = {"s", "y"}) {
    table.path = dir_.write("t.csv", text);
    table.threads = GetParam();
    const OpenTable file(table, {.chunk_bytes = 256});
    return Tally(file, columns, {.limits = limits}).count_all();
  }

  static std::string cycling(int values, const std::string& stem = "v") {
    std::string text = "s,y,w\n";
    for (int row = 0; row < 5 * values; ++row) {
      text += "a," + stem + std::to_string(1000 + row % values) + ",2\n";
    }
    return text;
  }

  Table table;

 private:
  TempDir dir_;
};

TEST_P(Combinations, AreLimitedInNumber) {
  EXPECT_EQ(counted(cycling(2000), {.tuples = 2000}).size(), 2000);
  EXPECT_TRUE(fails_with([&] { counted(cycling(2001), {.tuples = 2000}); },
                         {"t.csv' has too many different combinations of the columns ('s', 'y'): "
                          "the limit is 2000 of them",
                          "Leave out ids"}));
  EXPECT_TRUE(fails_with([&] { counted(cycling(2001), {.tuples = 2000}, {"y"}); },
                         {"too many different values in column 'y'"}));
}

TEST_P(Combinations, AreLimitedInSize) {
  const std::string text = cycling(100, std::string(96, 'v'));
  const std::uint64_t size = 100 * (kLeastCellBytes + 100);
  EXPECT_EQ(counted(text, {.bytes = size}).size(), 100);
  EXPECT_TRUE(fails_with([&] { counted(text, {.bytes = size - 1}); }, {"11599 bytes"}));
}

TEST_P(Combinations, OfWeightZeroAreFree) {
  table.weight = "w";
  EXPECT_EQ(counted(cycling(50) + "a,other,0\n", {.tuples = 50}).size(), 50);
  EXPECT_TRUE(fails_with([&] { counted(cycling(50) + "a,other,1\n", {.tuples = 50}); },
                         {"the limit is 50"}));
}

TEST_P(Combinations, DifferByTheOrderAndTheBoundsOfTheirCells) {
  EXPECT_TRUE(
      fails_with([&] { counted("s,y\nab,c\nc,ab\na,bc\n", {.tuples = 2}); }, {"the limit is 2"}));
}

TEST_P(Combinations, LookingAheadSeesTheEndFromAnEighthOfTheLimit) {
  const TempDir dir;
  const auto charged = [&](int values) {
    const OpenTable file({.path = dir.write("t.csv", cycling(values)), .threads = GetParam()},
                         {.chunk_bytes = 256});
    TupleBudget budget({.tuples = 800});
    budget.allow_look_ahead(file, {1});
    const std::array cells{CellSpan{0, 5}};
    int tuples = 0;
    while (tuples < values && budget.charge("v" + std::to_string(1000 + tuples), cells)) {
      ++tuples;
    }
    return tuples;
  };
  EXPECT_EQ(charged(800), 800);
  EXPECT_EQ(charged(801), 100);
}

TEST_P(Combinations, LookingAheadLeavesTheFirstFaultFirst) {
  table.encoding = "UTF-8";
  EXPECT_TRUE(fails_with([&] { counted(cycling(200) + "a,\xff,1\nragged\n", {.tuples = 800}); },
                         {"line 1002", "not UTF-8"}));
}

INSTANTIATE_TEST_SUITE_P(Threads, Combinations, testing::Values(1, 2, 8));

}  // namespace
}  // namespace leakbound
