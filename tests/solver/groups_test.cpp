#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "solver/tables.h"
#include "support/errors.h"

namespace leakbound {
namespace {

// Two values that each give the secret away, so that they must share one group.
Cells only_output(const std::string& first, const std::string& second,
                  const std::string& name = "y") {
  Counts counts({"s", name});
  counts.add({"a", first});
  counts.add({"b", second});
  const MechanismSpec spec =
      design(counts, {.secret = {"s"}, .useful = {name}, .criterion = {}}).mechanism.spec();
  EXPECT_EQ(spec.outputs.size(), 1U);
  return {spec.columns[0], spec.outputs[0][0], spec.outputs[0][1]};
}

TEST(Groups, ListValuesInByteOrder) {
  EXPECT_EQ(only_output("pear", "apple"), (Cells{"group", "g01", "apple|pear"}));
  EXPECT_EQ(only_output("x", "")[2], "|x");
}

TEST(Groups, EscapeTheSeparator) { EXPECT_EQ(only_output("a|b", "c\\")[2], R"(a\|b|c\\)"); }

TEST(Groups, DoNotComposeAFormula) { EXPECT_EQ(only_output("-1", "2")[2], R"(\-1|2)"); }

TEST(Groups, LeaveAUsefulColumnItsName) { EXPECT_EQ(only_output("a", "b", "group")[0], "group_2"); }

TEST(Groups, MixTuplesThatShareMostOfTheirCells) {
  // Each tuple occurs once, and has a twin of the other secret value that differs in its first
  // cell.
  Counts counts({"s", "first", "second", "third"});
  for (int k = 0; k < 300; ++k) {
    for (const int s : {0, 1}) {
      counts.add({std::to_string(s), std::to_string(2 * (k * (7 + 4 * s) % 31) + s),
                  std::to_string(k % 20), std::to_string(k / 20)});
    }
  }
  const Design found =
      design(counts, {.secret = {"s"}, .useful = {"first", "second", "third"}, .criterion = {}});
  ASSERT_EQ(found.mechanism.spec().outputs.size(), 300U);
  for (const Cells& output : found.mechanism.spec().outputs) {
    EXPECT_EQ((output[2] + output[3]).find('|'), std::string::npos)
        << output[2] << ' ' << output[3];
  }
  ASSERT_EQ(found.warnings.size(), 2U);
  EXPECT_TRUE(found.warnings[0].starts_with("column 'first' holds 62 different numbers"));
  EXPECT_TRUE(found.warnings[1].starts_with("600 of the 600 combinations"));
}

TEST(Groups, BecomeValuesUnderEveryCriterion) {
  std::mt19937_64 random(1);
  const Counts counts = random_table({.secrets = 2, .useful = 8}, random);
  for (const std::string criterion : {"lift", "chi2", "mi", "weighted-l1"}) {
    Problem problem = problem_of(criterion, 0.01);
    const double as_groups = bits(design(counts, problem));
    problem.as_values = true;
    const Design found = design(counts, problem);
    EXPECT_EQ(found.mechanism.spec().columns, Columns{"y"});
    EXPECT_LE(bits(found), as_groups);
    EXPECT_GE(bits(found), as_groups / 2) << criterion;
  }
}

TEST(Groups, CannotBecomeMoreValuesThanTheCapAllows) {
  Problem problem = problem_of("weighted-l1", 0.01);
  problem.as_values = true;
  problem.criterion.max_outputs = 2;
  EXPECT_TRUE(fails_with(
      [&] {
        design(table_of({{1, 2, 3}, {3, 2, 1}}), problem);
      },
      {"all 3 useful values", "cap of 2"}));
}

TEST(Groups, AreTheValuesThemselvesWhenThoseJustMeetTheBound) {
  // The l1 distance of each value is exactly 0.2.
  const Counts counts = table_of({{6, 4}, {4, 6}});
  const Design found = design(counts, problem_of("l1", 0.2));
  EXPECT_EQ(found.mechanism.spec().outputs, (std::vector<Cells>{{"g01", "0"}, {"g02", "1"}}));
  EXPECT_EQ(found.notes.size(), 1U);
  EXPECT_TRUE(design(counts, problem_of("l1", 0.1999)).notes.empty());
}

}  // namespace
}  // namespace leakbound
