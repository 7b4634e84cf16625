#include "leakbound/counts.h"

#include <gtest/gtest.h>

#include "model/columns.h"
#include "support/errors.h"

namespace leakbound {
namespace {

Counts example() {
  Counts counts({"s", "y"});
  counts.add({"b", "x"}, Weight(2));
  counts.add({"a", "x"}, Weight::parse("0.5"));
  counts.add({"c", "z"}, Weight());
  return counts;
}

TEST(Counts, StoresPositiveWeightsInByteOrder) {
  const Counts counts = example();
  EXPECT_EQ(counts.size(), 2);
  EXPECT_EQ(counts.begin()->first, (Cells{"a", "x"}));
  EXPECT_EQ(counts.total().to_string(), "2.5");
}

TEST(Counts, MergesAndSelects) {
  Counts counts = example();
  counts.merge(counts);
  Counts expected({"y"});
  expected.add({"x"}, Weight(5));
  EXPECT_EQ(counts.select({"y"}), expected);
  EXPECT_EQ(counts.select({"y", "s"}).begin()->first, (Cells{"x", "a"}));
}

TEST(Counts, RefusesMismatchedColumns) {
  EXPECT_TRUE(fails_with([] { return Counts(Columns{}); }, {"at least one"}));
  EXPECT_TRUE(fails_with([] { return Counts(Columns{"a", "a"}); }, {"'a'", "twice"}));
  EXPECT_TRUE(fails_with([] { example().add({"a"}); }, {"one cell for each"}));
  EXPECT_TRUE(fails_with([] { example().merge(Counts({"y", "s"})); }, {"cannot be merged"}));
}

TEST(Columns, AreFoundOrTheNearestIsNamed) {
  const Columns names = {"sex", "marital-status", "occupation", "x", "x"};
  const auto refuses = [&](const char* name, std::string_view message) {
    return fails_with([&] { find_columns(names, {name}); }, {name, message});
  };
  EXPECT_EQ(find_columns(names, {"occupation", "sex"}), (std::vector<std::size_t>{2, 0}));
  EXPECT_TRUE(refuses("ocupation", "did you mean 'occupation'?"));
  EXPECT_TRUE(refuses("SEX", "did you mean 'sex'?"));
  EXPECT_TRUE(refuses("sxe", "did you mean 'sex'?"));
  EXPECT_TRUE(refuses("marital", "did you mean 'marital-status'?"));
  EXPECT_TRUE(refuses("income", "the columns are 'sex', 'marital-status'"));
  EXPECT_TRUE(refuses("x", "columns 4 and 5"));
}

TEST(Columns, Combine) {
  EXPECT_EQ(union_of({{"b", "a"}, {}, {"a", "c"}}), (Columns{"b", "a", "c"}));
  EXPECT_EQ(unused_name("count", {"a"}), "count");
  EXPECT_EQ(unused_name("count", {"count", "count_2"}), "count_3");
}

}  // namespace
}  // namespace leakbound
