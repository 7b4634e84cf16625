#include "leakbound/weight.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <limits>
#include <string>

#include "base/limits.h"
#include "support/errors.h"

namespace leakbound {
namespace {

Weight sum(std::string_view a, std::string_view b) {
  Weight result = Weight::parse(a);
  return result += Weight::parse(b);
}

TEST(Weight, ReadsEverySpellingOfANumber) {
  for (const char* text : {"12", "012", "+12", "12.", "12.000", "1.2e1", "1.2E+01", "1200e-2"}) {
    EXPECT_EQ(Weight::parse(text).count(), 12) << text;
  }
  for (const char* text : {"0", "0.0", "-0.0", "0e99999999999999999999"}) {
    EXPECT_EQ(Weight::parse(text), Weight()) << text;
  }
  EXPECT_EQ(Weight::parse("1.5e-3").to_string(), "0.0015");
  EXPECT_EQ(Weight::parse(".250").to_string(), "0.25");
  EXPECT_EQ(Weight::parse("10.09").to_string(), "10.09");
  EXPECT_EQ(Weight::parse("1e19").to_string(), "10000000000000000000");
  EXPECT_EQ(Weight::parse("0.25").count(), std::nullopt);
}

TEST(Weight, ReadsAnyPrintedDouble) {
  for (const double value : {std::numeric_limits<double>::denorm_min(), 1e-300, 0.1, 1e19 / 3}) {
    EXPECT_EQ(Weight::parse(fmt::format("{}", value)).to_double(), value);
    EXPECT_EQ(Weight::parse(fmt::format("{:.1074f}", value)).to_double(), value);
  }
}

TEST(Weight, NamesWhatIsWrong) {
  const auto refuses = [](std::string_view text, std::string_view reason) {
    return fails_with([&] { Weight::parse(text); }, {reason});
  };
  for (const char* text : {"NaN", "inf", "1,5", "1e", ".", "e5", " 1", "0x10", "1.2.3", "+-1"}) {
    EXPECT_TRUE(refuses(text, "not a number")) << text;
  }
  EXPECT_TRUE(refuses("", "empty"));
  EXPECT_TRUE(refuses("-0.5", "negative"));
  EXPECT_TRUE(refuses("18446744073709551616", "too large"));
  EXPECT_TRUE(refuses("1e99999999999999999999", "too large"));
  EXPECT_TRUE(refuses("1e-99999999999999999999", "decimal places"));
  EXPECT_TRUE(refuses(std::string(kMaxWeightLength + 1, '0'), "longer"));
}

TEST(Weight, AddsExactly) {
  EXPECT_EQ(sum("0.1", "0.2"), Weight::parse("0.3"));
  EXPECT_EQ(sum("0.75", "1.25").count(), 2);
  EXPECT_EQ(sum("0.995", "0.015").to_string(), "1.01");
  EXPECT_EQ(sum("1e18", "1e-18").to_string(), "1000000000000000000.000000000000000001");
  EXPECT_NE(Weight::parse("0.1"), Weight::parse("0.01"));
}

TEST(Weight, IsUnchangedByASumThatOverflows) {
  Weight weight = Weight::parse("18446744073709551615.5");
  EXPECT_TRUE(fails_with([&] { weight += Weight(1); }, {"2^64"}));
  EXPECT_TRUE(fails_with([&] { weight += Weight::parse("0.5"); }, {"2^64"}));
  EXPECT_EQ(weight.to_string(), "18446744073709551615.5");
}

}  // namespace
}  // namespace leakbound
