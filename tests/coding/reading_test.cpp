#include <gtest/gtest.h>

#include <random>
#include <string>
#include <utility>
#include <vector>

#include "coding/dates.h"
#include "coding/numbers.h"

namespace leakbound {
namespace {

using Cases = std::vector<std::pair<const char*, const char*>>;

std::string number(const std::string& text, char mark) {
  const auto read = read_number(text, mark);
  return read ? read->value.to_string() : "none";
}

std::string date(const std::string& text, const std::string& order) {
  const auto day = read_date(text, order);
  return day ? iso_date(*day) : "none";
}

TEST(Numbers, AreReadAsPeopleWriteThem) {
  for (const auto& [text, value] : Cases{{"007", "7"},
                                         {" +1.50 ", "1.5"},
                                         {"-.5", "-0.5"},
                                         {"5.", "5"},
                                         {"-0.00", "0"},
                                         {"\u22123", "-3"},
                                         {"1.5E+3", "1500"},
                                         {"25e-4", "0.0025"},
                                         {"1,234,567.8", "1234567.8"},
                                         {"1 234", "1234"},
                                         {"1\u202f234", "1234"},
                                         {"1'234.5", "1234.5"},
                                         {"12,34,567", "1234567"},
                                         {"-$1,200", "-1200"},
                                         {"$-3", "-3"},
                                         {"12.5%", "12.5"},
                                         {"(1,999.79)", "-1999.79"},
                                         {"$(5)", "-5"},
                                         {"(5%)", "-5"},
                                         {"19.70-", "-19.7"}}) {
    EXPECT_EQ(number(text, '.'), value) << text;
  }
  for (const auto& [text, value] : Cases{{"1,5", "1.5"},
                                         {"1.234.567,8", "1234567.8"},
                                         {"1 234,50 €", "1234.5"},
                                         {"2,5E2", "250"}}) {
    EXPECT_EQ(number(text, ','), value) << text;
  }
}

TEST(Numbers, AreNotGuessedFromOtherText) {
  for (const char* text :
       {"",       ".",     "-",        "e5",       "1e",        "1e1000",       "1,5",
        "1,2345", "0,123", "1234,567", "1,234,56", "1,234 567", "1,234,56,789", "1.2.3",
        "--1",    "1-2",   "0x10",     "inf",      "5 kg",      "(5",           "5)",
        "(-5)",   "65-",   "-1.5-",    "$5%",      "1,",        "2024-01-31"}) {
    EXPECT_EQ(number(text, '.'), "none") << text;
  }
}

TEST(Decimals, AreOrderedAndRoundedAsIntegersAre) {
  std::mt19937_64 random(1);
  std::uniform_int_distribution<int> draw(-1200, 1200);
  const auto hundredths = [](int n) { return Decimal(n < 0, std::to_string(std::abs(n)), -2); };
  for (int trial = 0; trial < 2000; ++trial) {
    const int a = draw(random);
    const int b = draw(random);
    ASSERT_EQ(hundredths(a) < hundredths(b), a < b) << a << ' ' << b;
    ASSERT_EQ(read_number(hundredths(a).to_string(), '.')->value, hundredths(a));
    int roundest = b;
    for (int step = 10; step <= 10'000; step *= 10) {
      const int multiple = b - (b % step + step) % step;
      roundest = multiple > a ? multiple : roundest;
    }
    ASSERT_TRUE(a >= b || roundest_between(hundredths(a), hundredths(b)) == hundredths(roundest));
  }
}

TEST(Dates, ThatNeedNoOrderAreReadUnderEach) {
  for (const auto& [text, value] : Cases{{"2024-02-01", "2024-02-01"},
                                         {"2024/2/1", "2024-02-01"},
                                         {"20240201", "2024-02-01"},
                                         {"2024-02-01T23:59:59+01:00", "2024-02-01"},
                                         {"1 Feb 2024", "2024-02-01"},
                                         {"01-OCT-2024 9:30 PM", "2024-10-01"},
                                         {"February 3, 2024", "2024-02-03"},
                                         {"2024-02", "2024-02-01"},
                                         {"Sept 1931", "1931-09-01"},
                                         {"2024-Q3", "2024-07-01"},
                                         {"Q4 2024", "2024-10-01"},
                                         {"2020-W01", "2019-12-30"},
                                         {"2020-W53", "2020-12-28"},
                                         {"1950-W10", "1950-03-06"}}) {
    for (const char* order : {"dmy", "mdy", "ymd"}) {
      EXPECT_EQ(date(text, order), value) << text;
    }
  }
}

TEST(Dates, FollowTheOrder) {
  EXPECT_EQ(date("01/02/2024", "dmy"), "2024-02-01");
  EXPECT_EQ(date("1/2/2024 0:00", "mdy"), "2024-01-02");
  EXPECT_EQ(date("29.02.2024", "dmy"), "2024-02-29");
  EXPECT_EQ(date("01/02/2024", "ymd"), "none");
}

TEST(Dates, MustExist) {
  for (const char* text :
       {"", "2023-02-29", "2024-13-01", "0000-00-00", "2021-W53", "2024-Q5", "2024", "01/02/24",
        "12:30", "2024-01-01 x:y", "ma 2024", "1 2 3 2024"}) {
    EXPECT_EQ(date(text, "dmy"), "none") << text;
  }
}

}  // namespace
}  // namespace leakbound
