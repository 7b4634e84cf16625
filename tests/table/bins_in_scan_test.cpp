#include <functional>
#include <random>

#include "coding/advice.h"
#include "coding/dates.h"
#include "coding/value_histogram.h"
#include "leakbound/error.h"
#include "read_fixture.h"
#include "table/count/count_for_bins.h"

namespace leakbound {
namespace {

using CellMaker = std::function<std::string(std::mt19937_64& random, int row)>;

/// All that the commands take from the counts of a binned column.
struct Binned {
  Coding coding{};
  Totals categories{};
  std::string said{};

  bool operator==(const Binned& other) const = default;
};

std::ostream& operator<<(std::ostream& stream, const Binned& binned) {
  for (const auto& [name, coding] : binned.coding) {
    stream << describe_cells(coding.edges);
  }
  return stream << binned.said;
}

Binned binned_by(const Counts& counts, const CodingRules& rules) {
  Binned binned{fit_coding(counts, rules)};
  for (const auto& [cells, weight] : recode(counts, binned.coding)) {
    binned.categories[cells] = weight.to_string();
  }
  for (const auto& messages :
       {describe_missing(counts, binned.coding), warn_of_missing_codes(counts, binned.coding)}) {
    for (const Message& said : messages) {
      binned.said += InputError(said).what();
    }
  }
  return binned;
}

class BinsInScan : public Read {
 protected:
  static constexpr int kRows = 1500;

  void write(const CellMaker& cell, const CellMaker& weight = {}) {
    std::mt19937_64 random(++seed_);
    std::string text = "s;x;n\n";
    for (int row = 0; row < kRows; ++row) {
      text += fmt::format("{};{};", random() % 2 == 0 ? 'f' : 'm', cell(random, row));
      text += (weight ? weight(random, row) : "1") + '\n';
    }
    holding(text).not_categories = {"x"};
    table.weight = weight ? std::optional("n") : std::nullopt;
    table.threads = 3;
  }

  Counts in_scan(const CodingRules& rules) {
    return count_for_bins(OpenTable(table, {.chunk_bytes = 700}), {"s", "x"}, rules,
                          {.limits = {.before_survey = 20}});
  }

  /// Returns the most combinations that any rule needed.
  std::size_t expect_same_results(const std::vector<BinRule>& bin_rules, CodingRules rules = {}) {
    const Counts whole = count(table, {"s", "x"});
    std::size_t most = 0;
    for (const BinRule& rule : bin_rules) {
      rules.bins = {{"x", rule}};
      const Counts few = in_scan(rules);
      const Binned expected = binned_by(whole, rules);
      EXPECT_EQ(binned_by(few, rules), expected) << seed_;
      const Counts settled =
          Tally(OpenTable(table, {.chunk_bytes = 700}), {"s", "x"},
                {.limits = {.before_stand_ins = 5}, .bins = limits_of(expected.coding)})
              .count_all();
      EXPECT_EQ(recode(settled, expected.coding), recode(whole, expected.coding)) << seed_;
      most = std::max({most, few.size(), settled.size()});
    }
    return most;
  }

  std::vector<BinRule> for_numbers = {
      {.edges = {"-3", "0", "250.5", "900"}}, {.width = "500"}, {.quantiles = 2}, {.quantiles = 7}};

 private:
  unsigned seed_ = 0;
};

std::string income(std::mt19937_64& random, int /*row*/) {
  return fmt::format("{}.{:02}", random() % 2000, random() % 100);
}

TEST_F(BinsInScan, GivesTheSameBinsCountsAndWarningsFromFewCombinations) {
  const std::vector<CellMaker> columns = {
      income, [](auto& /*random*/, int row) { return std::to_string(row); },
      [](auto& random, int row) { return random() % 10 < 8 ? "0" : income(random, row); },
      [](auto& random, int row) { return (random() % 3 == 0 ? "-" : "") + income(random, row); },
      [](auto& random, int row) { return row % 50 == 9 ? "99999" : income(random, row); },
      [](auto& random, int row) { return row % 7 == 0 ? "NA" : income(random, row); },
      [](auto& random, int row) { return row % 90 == 3 ? "inf" : income(random, row); },
      [](auto& random, int row) { return row % 9 == 0 ? "2500+" : income(random, row); },
      [](auto& random, int row) { return "\"$" + income(random, row) + '"'; },
      [](auto& random, int /*row*/) { return fmt::format("1.{:03},5", random() % 1000); },
      [](auto& random, int /*row*/) {
        return fmt::format("{}", 1e-16 * static_cast<double>(random()));
      },
      // Only the last row shows the decimal mark.
      [](auto& random, int row) {
        return row == kRows - 1 ? "0,5"
                                : fmt::format("{},{:03}", 1 + random() % 999, random() % 1000);
      }};
  for (const CellMaker& column : columns) {
    write(column);
    EXPECT_LT(expect_same_results(for_numbers), kRows / 4);
  }
}

TEST_F(BinsInScan, LeavesOutNumbersThatMeanNoValueAndMergesThinBins) {
  write([](auto& random, int row) { return row % 3 == 0 ? "700.0" : income(random, row); });
  EXPECT_LT(expect_same_results(for_numbers, {.missing = Cells{"700"}, .pool_below = {{"x", 200}}}),
            kRows / 4);
}

TEST_F(BinsInScan, WeighsTheRows) {
  write(income, [](auto& random, int /*row*/) { return std::to_string(random() % 4); });
  EXPECT_LT(expect_same_results(for_numbers), kRows / 4);
  write([](auto& random, int row) { return row % 5 > 0 ? "0" : income(random, row); },
        [](auto& /*random*/, int /*row*/) { return "0.1"; });
  expect_same_results(for_numbers);
}

TEST_F(BinsInScan, TakesNoNotationFromRowsOfWeightZero) {
  write([](auto& random,
           int row) { return std::to_string(random() % 2000) + (row % 2 == 0 ? "" : ",5"); },
        [](auto& /*random*/, int row) { return row % 2 == 0 ? "1" : "0.0"; });
  EXPECT_LT(expect_same_results(for_numbers), kRows / 4);
}

TEST_F(BinsInScan, ReadsDates) {
  const std::vector<BinRule> for_dates = {
      {.edges = {"1971-06-30", "1975"}}, {.width = "2y"}, {.quantiles = 5}};
  write([](auto& random, int row) {
    return fmt::format("{} 10:{:02}", iso_date(static_cast<Day>(random() % 3000)), row % 60);
  });
  EXPECT_LT(expect_same_results(for_dates), kRows / 4);
  // Only one row shows that the day comes first.
  write([](auto& random, int row) {
    return fmt::format("{}/{}/197{}", row == 900 ? 13 : 1 + random() % 12, 1 + random() % 12,
                       random() % 10);
  });
  EXPECT_LT(expect_same_results(for_dates), kRows / 4);
}

TEST_F(BinsInScan, TellsApartNumbersThatShareADouble) {
  write([](auto& random, int /*row*/) {
    return fmt::format("250.{}9999999999999999{:03}", 3 + random() % 3, random() % 1000);
  });
  expect_same_results(for_numbers);
  write([](auto& random, int row) { return row == 800 ? "1e-900" : income(random, row); });
  expect_same_results(for_numbers);
}

TEST_F(BinsInScan, RefusesWhatTheWholeColumnWouldBeRefusedFor) {
  for (const auto& [odd, reason] : std::map<std::string, std::string>{
           {"twelve", "is not a number"}, {"12,5", "decimal comma"}, {"$12.50", "units differ"}}) {
    write([&](auto& random, int row) { return row == 1200 ? odd : income(random, row); });
    for (const BinRule& rule : for_numbers) {
      const CodingRules rules{.bins = {{"x", rule}}};
      EXPECT_TRUE(fails_with([&] { fit_coding(in_scan(rules), rules); }, {odd, reason}));
    }
  }
}

TEST_F(BinsInScan, NamesTheLineOfAFaultAfterCellsHaveBeenReplaced) {
  write([](auto& random, int row) { return row == 1200 ? "\x81" : income(random, row); });
  EXPECT_TRUE(fails_with([&] { in_scan({.bins = {{"x", {.quantiles = 4}}}}); }, {"line 1202"}));
}

TEST(ValueHistogram, FindsTheMedianWithFewBucketsAndAMisleadingSample) {
  ValueHistogram histogram({1, 2, 3}, 2, 16);
  while (histogram.needs_a_pass()) {
    ValueHistogram::Buckets buckets = histogram.empty_buckets();
    for (int value = 0; value < 10'000; ++value) {
      histogram.add(1e9 + value, 1, buckets);
    }
    histogram.end_pass(std::vector<const ValueHistogram::Buckets*>{&buckets});
  }
  EXPECT_EQ(std::ranges::count(histogram.gaps(), std::pair(1e9 + 4999, 1e9 + 5000)), 1);
}

}  // namespace
}  // namespace leakbound
