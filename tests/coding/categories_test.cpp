#include <gtest/gtest.h>

#include <functional>
#include <random>
#include <set>
#include <string>

#include "coding/advice.h"
#include "coding/labels.h"
#include "coding/one_column.h"
#include "coding/small_values.h"
#include "support/errors.h"

namespace leakbound {
namespace {

TEST(Coding, IsEmptyWithoutRules) {
  EXPECT_TRUE(fit_coding(column_of({"NA", "", "1"}), {}).empty());
  EXPECT_TRUE(fit_coding(weighted_column({{"a", 5}}), {.pool_below = {{"x", 5}}}).empty());
}

TEST(Missing, ValuesAreACategoryAmongBins) {
  CodingRules rules = binned({.width = "10"});
  rules.missing = {"-99", "refused"};
  const Counts counts = column_of({"5", "15", "", " NA", "?", "-99.0", "refused"});
  EXPECT_EQ(recode(counts, fit_coding(counts, rules)),
            weighted_column({{"(-inf, 10)", 1}, {"[10, inf)", 1}, {"(missing)", 5}}));
}

TEST(Missing, MarkersAreOnlyThoseGivenInOtherColumns) {
  const Counts counts = column_of({"NA", "", "?", "DE"});
  EXPECT_EQ(recode(counts, fit_coding(counts, {.missing = Cells{"?"}})),
            weighted_column({{"NA", 1}, {"DE", 1}, {"(missing)", 2}}));
}

TEST(Missing, MarkersCanBeForOneColumn) {
  Counts counts({"age", "party", "pay"});
  counts.add({"99", "99", "99"});
  const CodingRules rules{.bins = {{"pay", {.edges = {"5"}}}},
                          .missing_in = {{"party", {"99"}}, {"pay", {"99"}}}};
  EXPECT_EQ(recode(counts, fit_coding(counts, rules)).begin()->first,
            (Cells{"99", "(missing)", "(missing)"}));
}

TEST(Pooling, TakesRareValuesButNotMissingOrNewOnes) {
  const Counts counts = weighted_column({{"a", 5}, {"b", 4}, {"c", 1}, {"?", 1}});
  const Coding coding = fit_coding(counts, {.missing = Cells{"?"}, .pool_below = {{"x", 5}}});
  EXPECT_EQ(recode(counts, coding), weighted_column({{"a", 5}, {"(other)", 5}, {"(missing)", 1}}));
  EXPECT_EQ(category(coding, "new"), "new");
}

TEST(Pooling, NeedsWholeRows) {
  Counts counts({"x"});
  counts.add({"a"}, Weight::parse("0.5"));
  EXPECT_TRUE(fails_with([&] { fit_coding(counts, {.pool_below = {{"x", 5}}}); }, {"fractional"}));
}

TEST(Labels, GiveWayToRealValues) {
  const Counts counts =
      weighted_column({{"(other)", 9}, {"(other 2)", 8}, {"(missing)", 7}, {"", 6}, {"rare", 1}});
  const Coding coding = fit_coding(counts, {.missing = Cells{}, .pool_below = {{"x", 5}}});
  const Counts coded = recode(counts, coding);
  EXPECT_EQ(coded, weighted_column({{"(other)", 9},
                                    {"(other 2)", 8},
                                    {"(missing)", 7},
                                    {"(missing 2)", 6},
                                    {"(other 3)", 1}}));
  EXPECT_EQ(recode(coded, coding), coded);
}

/// As docs/mechanism-file.md tells a reader to.
std::set<std::string> values_in(const std::string& label) {
  std::set<std::string> values;
  std::string value;
  for (std::size_t at = 0; at <= label.size(); ++at) {
    if (at == label.size() || label[at] == '|') {
      values.insert(std::exchange(value, ""));
    } else {
      value += label[label[at] == '\\' ? ++at : at];
    }
  }
  return values;
}

TEST(GroupLabels, ReadBackAndAreNoFormulaAndNoOtherValue) {
  std::mt19937_64 random(3);
  const std::string characters = "a|\\=";
  for (int trial = 0; trial < 2000; ++trial) {
    std::set<std::string> real;
    std::set<std::string> values;
    for (int i = 0; i < 60; ++i) {
      std::string value(random() % 4, ' ');
      for (char& c : value) {
        c = characters[random() % characters.size()];
      }
      real.insert(value);
      if (i <= trial % 3) {
        values.insert(value);
      }
    }
    const std::string label =
        group_label({values.begin(), values.end()}, {real.begin(), real.end()});
    ASSERT_EQ(values_in(label), values) << label;
    ASSERT_FALSE(label.starts_with('=')) << label;
    ASSERT_TRUE(!real.contains(label) || values == std::set{label}) << label;
  }
}

TEST(GroupLabels, LeaveALoneNumberAsItIs) {
  EXPECT_EQ(group_label({"-3"}, {}), "-3");
  EXPECT_EQ(group_label({"-3+cmd"}, {}), "\\-3+cmd");
  EXPECT_EQ(group_label({" @a", "b"}, {}), "\\ @a|b");
}

TEST(Coding, FromAFileMustBeOneThatCouldBeFitted) {
  const Coding good = fit_coding(column_of({"1"}), binned({.edges = {"1", "2"}}));
  const auto is_refused = [&](const std::function<void(ColumnCoding&)>& change, const char* part) {
    Coding coding = good;
    change(coding.at("x"));
    return fails_with([&] { validate_coding(coding); }, {"'x'", part});
  };
  EXPECT_TRUE(is_refused([](auto& c) { c.kind = "time"; }, "number or date"));
  EXPECT_TRUE(is_refused([](auto& c) { c.kind = "date"; }, "ISO date"));
  EXPECT_TRUE(is_refused([](auto& c) { c.kind = ""; }, "need a kind"));
  EXPECT_TRUE(is_refused([](auto& c) { c.edges = {"2", "1"}; }, "rise"));
  EXPECT_TRUE(is_refused([](auto& c) { c.edges = {"1", "3"}; }, "labels"));
  EXPECT_TRUE(is_refused([](auto& c) { c.missing_label = "=1"; }, "(missing)"));
  EXPECT_TRUE(is_refused([](auto& c) { c.pooled_label = "(other)"; }, "needs them"));
  EXPECT_TRUE(is_refused([](auto& c) { c.decimal_mark = ';'; }, "decimal mark"));
  EXPECT_TRUE(is_refused([](auto& c) { c.date_order = "dym"; }, "date order"));
}

TEST(SmallValues, AreCountedOverKeptAndUsefulCellsTogether) {
  Counts counts({"s", "k", "y"});
  counts.add({"a", "north", "nurse"}, Weight(3));
  counts.add({"b", "north", "nurse"}, Weight(2));
  counts.add({"a", "south", "nurse"}, Weight(4));
  counts.add({"a", "south", "porter"}, Weight(31));
  MechanismSpec spec;
  spec.useful = {"y"};
  EXPECT_FALSE(find_small_values(counts, spec).warning);
  spec.keep = {"k"};
  const SmallValues small = find_small_values(counts, spec);
  EXPECT_EQ(small.rare_values, 1U);
  EXPECT_EQ(small.share_of_rows, 0.1);
  EXPECT_TRUE(spell(small.warning.value()).starts_with("1 of the 3 combinations"));
  EXPECT_NE(spell(small.warning.value()).find("fewer columns"), std::string::npos);
  counts.add({"a", "south", "porter"}, Weight::parse("0.5"));
  EXPECT_EQ(find_small_values(counts, spec).rare_values, 0U);
}

std::string advice_for(int values, const std::function<std::string(int)>& cell) {
  Cells cells{"NA"};
  for (int i = 0; i < values; ++i) {
    cells.push_back(cell(i));
  }
  return spell(suggest_bins(column_of(cells), "x").value_or("none"));
}

TEST(SmallValues, ComeWithAWayOutThatFitsTheColumn) {
  MechanismSpec spec;
  spec.useful = {"x"};
  const auto suggests = [&](const Counts& counts, const char* words) {
    return spell(find_small_values(counts, spec).warning.value()).find(words) != std::string::npos;
  };
  Counts numbers({"x"});
  for (int i = 0; i < 60; ++i) {
    numbers.add({std::to_string(i)});
  }
  const Counts names = weighted_column({{"a", 9}, {"b", 1}});
  EXPECT_TRUE(suggests(numbers, "Bin 'x'"));
  EXPECT_TRUE(suggests(names, "Pool them"));
  spec.coding = fit_coding(names, {.pool_below = {{"x", 5}}});
  EXPECT_TRUE(suggests(recode(names, spec.coding), "Raise --pool-below"));
  spec.coding = {};
  spec.survey_weight = "x";
  EXPECT_TRUE(suggests(numbers, "Round the weights"));
}

TEST(Advice, IsForManyNumbersOrDates) {
  const auto hundreds = [](int i) { return std::to_string(100 * i); };
  EXPECT_EQ(advice_for(50, hundreds), "none");
  EXPECT_NE(advice_for(51, hundreds).find("--bin-width x=500 "), std::string::npos);
  EXPECT_NE(
      advice_for(100, [](int i) { return std::to_string(1920 + i) + "-06-01"; }).find("x=10y "),
      std::string::npos);
  EXPECT_EQ(advice_for(100, [](int i) { return "0" + std::to_string(1000 + i); }), "none");
  EXPECT_EQ(advice_for(100, [](int i) { return "P" + std::to_string(i); }), "none");
}

}  // namespace
}  // namespace leakbound
