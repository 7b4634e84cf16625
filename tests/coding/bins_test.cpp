#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>

#include "coding/one_column.h"
#include "support/errors.h"

namespace leakbound {
namespace {

testing::AssertionResult is_refused(const Cells& cells, const CodingRules& rules,
                                    std::initializer_list<std::string_view> parts) {
  return fails_with([&] { fit_coding(column_of(cells), rules); }, parts);
}

TEST(Bins, StartAtTheirEdgeExactlyAndAreOpenAtTheEnds) {
  const Coding coding =
      fit_coding(column_of({"0.5"}), binned({.edges = {"-1", "0.30", "9007199254740993"}}));
  EXPECT_EQ(category(coding, "-1e300"), "(-inf, -1)");
  EXPECT_EQ(category(coding, "-1.0"), "[-1, 0.3)");
  EXPECT_EQ(category(coding, "0.29999999999999999999"), "[-1, 0.3)");
  EXPECT_EQ(category(coding, "3e-1"), "[0.3, 9007199254740993)");
  EXPECT_EQ(category(coding, "9007199254740992"), "[0.3, 9007199254740993)");
  EXPECT_EQ(category(coding, "9007199254740993"), "[9007199254740993, inf)");
}

TEST(Bins, OfOneWidthLieOnItsMultiples) {
  EXPECT_EQ(edges_of(column_of({"-0.15", "0.3"}), binned({.width = "0.1"})),
            (Cells{"-0.1", "0", "0.1", "0.2", "0.3"}));
  EXPECT_EQ(edges_of(column_of({"20", "39"}), binned({.width = "10"})), Cells{"30"});
  EXPECT_EQ(edges_of(column_of({"21", "29"}), binned({.width = "10"})), Cells{});
  EXPECT_TRUE(is_refused({"0", "1e9"}, binned({.width = "1"}), {"more than 10000 bins"}));
}

TEST(Bins, TakeInfinitiesAtTheEnds) {
  const Counts counts = column_of({"-Infinity", "5", "15", "inf", "+Inf"});
  EXPECT_EQ(recode(counts, fit_coding(counts, binned({.width = "10"}))),
            weighted_column({{"(-inf, 10)", 2}, {"[10, inf)", 3}}));
}

TEST(Bins, OfDatesFollowTheCalendar) {
  const Counts dates = column_of({"1969-12-17", "1970-04-01"});
  EXPECT_EQ(edges_of(dates, binned({.width = "10y"})), Cells{"1970-01-01"});
  EXPECT_EQ(edges_of(dates, binned({.width = "1q"})), (Cells{"1970-01-01", "1970-04-01"}));
  EXPECT_EQ(edges_of(dates, binned({.width = "1m"})).size(), 4U);
  EXPECT_EQ(edges_of(dates, binned({.width = "1w"})).front(), "1969-12-22");  // A Monday.
  EXPECT_EQ(edges_of(dates, binned({.edges = {"1970", "1970-03", "1970-W20"}})),
            (Cells{"1970-01-01", "1970-03-01", "1970-05-11"}));
  EXPECT_EQ(edges_of(dates, binned({.quantiles = 2})), Cells{"1970-04-01"});
  EXPECT_TRUE(is_refused({"1970-04-01"}, binned({.width = "10"}), {"must be a span"}));
  EXPECT_TRUE(is_refused({"39"}, binned({.width = "1y"}), {"'39'", "not a date"}));
}

TEST(Bins, TakeEightDigitsAsADateOnlyWhenTold) {
  const Counts packed = column_of({"20231231", "20240101"});
  CodingRules rules = binned({.quantiles = 2});
  EXPECT_EQ(edges_of(packed, rules), Cells{"20240000"});
  rules.date_order = "ymd";
  EXPECT_EQ(edges_of(packed, rules), Cells{"2024-01-01"});
  EXPECT_EQ(edges_of(packed, binned({.width = "1y"})), Cells{"2024-01-01"});
}

TEST(Quantiles, GoByWeightAndCutAtRoundNumbers) {
  const Counts counts = weighted_column({{"3", 5}, {"3.0", 5}, {"17", 4}, {"88", 6}, {"1234", 10}});
  EXPECT_EQ(edges_of(counts, binned({.quantiles = 3})), (Cells{"10", "1000"}));
  EXPECT_EQ(edges_of(counts, binned({.quantiles = 9})), (Cells{"10", "80", "1000"}));
}

TEST(Quantiles, ShareOutTheBinsThatACommonValueFrees) {
  const Counts counts = weighted_column({{"0", 96}, {"1", 1}, {"2", 1}, {"3", 1}, {"4", 1}});
  EXPECT_EQ(edges_of(counts, binned({.quantiles = 3})), (Cells{"1", "3"}));
}

TEST(Quantiles, AreAsManyAsAskedAndNearlyEqual) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const std::uint64_t heaviest = 1 + random() % 30;
    Counts counts({"x"});
    for (std::uint64_t value = random() % 60; value < 60; ++value) {
      counts.add({std::to_string(value * value) + ".5"}, Weight(1 + random() % heaviest));
    }
    const std::size_t bins = 2 + random() % 12;
    const Coding coding = fit_coding(counts, binned({.quantiles = bins}));
    const Counts coded = recode(counts, coding);
    ASSERT_EQ(coded.size(), std::min(bins, counts.size()));
    ASSERT_EQ(coded.size(), coding.at("x").labels.size());
    ASSERT_EQ(recode(coded, coding), coded);
    for (const auto& [cells, weight] : coded) {
      ASSERT_LE(*weight.count(), *counts.total().count() / bins + heaviest);
    }
  }
}

TEST(Bins, ThatAreThinJoinTheirNeighbours) {
  CodingRules rules = binned({.width = "10"});
  rules.pool_below["x"] = 5;
  const Counts counts = weighted_column({{"5", 2}, {"15", 3}, {"25", 9}, {"35", 5}, {"95", 4}});
  EXPECT_EQ(edges_of(counts, rules), (Cells{"20", "30"}));
  rules.pool_below["x"] = 100;
  EXPECT_EQ(fit_coding(counts, rules).at("x").labels, Cells{"(-inf, inf)"});
}

TEST(Notation, IsShownByAnyOneCell) {
  const CodingRules rules = binned({.edges = {"2"}});
  EXPECT_EQ(category(fit_coding(column_of({"1.234", "0,5"}), rules), "1.234"), "[2, inf)");
  EXPECT_EQ(category(fit_coding(column_of({"1.234", "0.5"}), rules), "1.234"), "(-inf, 2)");
  const CodingRules dated = binned({.edges = {"2024-02-01"}});
  EXPECT_EQ(category(fit_coding(column_of({"13/01/2024"}), dated), "01/02/2024"),
            "[2024-02-01, inf)");
  EXPECT_EQ(category(fit_coding(column_of({"01/13/2024"}), dated), "01/02/2024"),
            "(-inf, 2024-02-01)");
}

TEST(Notation, ThatNoCellShowsMustBeGiven) {
  CodingRules rules = binned({.quantiles = 2});
  EXPECT_TRUE(is_refused({"7", "1.234"}, rules, {"'1.234'", "1.234 or 1234", "--decimal-mark"}));
  EXPECT_TRUE(is_refused({"01/02/2024"}, rules, {"2024-02-01 or 2024-01-02", "--date-order"}));
  rules.decimal_mark = ',';
  rules.date_order = "mdy";
  EXPECT_EQ(edges_of(column_of({"7", "1.234"}), rules), Cells{"1000"});
  EXPECT_EQ(edges_of(column_of({"01/01/2024", "01/02/2024"}), rules), Cells{"2024-01-02"});
  EXPECT_TRUE(is_refused({"1.5"}, rules, {"not a number with a decimal comma"}));
}

TEST(Notation, IsNotGuessedForALaterTable) {
  const Coding whole = fit_coding(column_of({"1", "500"}), binned({.edges = {"100"}}));
  EXPECT_EQ(category(whole, "100,5"), "[100, inf)");
  EXPECT_EQ(category(whole, "200.000"), "[100, inf)");
  EXPECT_TRUE(fails_with([&] { category(whole, "1.234"); }, {"'x'", "'1.234'", "--decimal-mark"}));
  const Coding points = fit_coding(column_of({"1.5"}), binned({.edges = {"100"}}));
  EXPECT_TRUE(fails_with([&] { category(points, "1,5"); }, {"'1,5'", "a decimal point"}));
}

TEST(Notation, MustBeOneThroughoutAColumn) {
  const CodingRules rules = binned({.quantiles = 2});
  EXPECT_TRUE(is_refused({"1.5", "2,5"}, rules, {"'1.5'", "'2,5'"}));
  EXPECT_TRUE(is_refused({"13/01/2024", "01/13/2024"}, rules, {"day first", "month first"}));
  EXPECT_TRUE(is_refused({"5%", "0.05"}, rules, {"units differ"}));
  EXPECT_TRUE(is_refused({"1", "2", "lots"}, rules, {"'lots'", "--missing"}));
  EXPECT_TRUE(is_refused({"31/01/24"}, rules, {"century", "four-digit"}));
  EXPECT_EQ(edges_of(column_of({"0", "$5"}), rules), Cells{"5"});
}

TEST(Edges, AreNeverAmbiguous) {
  EXPECT_EQ(edges_of(column_of({"1"}), binned({.edges = {"1.125", "2,5"}})),
            (Cells{"1.125", "2.5"}));
  EXPECT_TRUE(is_refused({"0,5"}, binned({.edges = {"1.000"}}), {"1 or 1000"}));
  EXPECT_TRUE(is_refused({"1"}, binned({.edges = {"1,000"}}), {"1000 or 1"}));
  EXPECT_TRUE(is_refused({"2024-01-01"}, binned({.edges = {"01/02/2024"}}), {"year first"}));
}

TEST(BinRules, AreRefusedWithTheirFault) {
  EXPECT_TRUE(is_refused({"1"}, binned({}), {"just one of"}));
  EXPECT_TRUE(is_refused({"1"}, binned({.width = "1", .quantiles = 2}), {"just one of"}));
  EXPECT_TRUE(is_refused({"1"}, binned({.quantiles = 1}), {"from 2 to"}));
  EXPECT_TRUE(is_refused({"1"}, binned({.width = "0"}), {"above 0"}));
  EXPECT_TRUE(is_refused({"1"}, binned({.edges = {"2", "2.0"}}), {"must rise"}));
  EXPECT_TRUE(is_refused({"1"}, binned({.edges = {"2", "inf"}}), {"no outer edge"}));
  EXPECT_TRUE(is_refused({"NA"}, binned({.quantiles = 2}), {"only missing"}));
  EXPECT_TRUE(is_refused({"1"}, {.bins = {{"X", {.quantiles = 2}}}}, {"did you mean 'x'"}));
}

TEST(Bins, AcceptATableThatHasThemAlready) {
  const CodingRules rules = binned({.edges = {"10"}});
  const Counts counts = column_of({"5", "15", "NA"});
  const Coding coding = fit_coding(counts, rules);
  EXPECT_EQ(fit_coding(recode(counts, coding), rules), coding);
  EXPECT_TRUE(is_refused({"[20, inf)"}, rules, {"binned already"}));
}

}  // namespace
}  // namespace leakbound
