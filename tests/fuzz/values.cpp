// Numbers and dates. Each has several parsers, which must agree wherever two of them take a text,
// and GMP and the C library stand in as a further opinion.

#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ctime>

#include "base/cell_text.h"
#include "coding/dates.h"
#include "coding/numbers.h"
#include "fuzz/target.h"
#include "table/arrow/value_style.h"
#include "table/count/weight_sum.h"
#include "table/csv/weight_text.h"
#include "table/read/respelling.h"

namespace leakbound::fuzz {
namespace {

constexpr std::size_t kMostSteps = 20;

/// `plain` is digits, with perhaps a sign and a point.
mpq_class exact(std::string plain) {
  const std::size_t point = plain.find('.');
  const std::size_t decimals = point == std::string::npos ? 0 : plain.size() - point - 1;
  std::erase(plain, '.');
  mpq_class value(plain + "/1" + std::string(decimals, '0'), 10);
  value.canonicalize();
  return value;
}

std::optional<Weight> check_weight(const std::string& text) {
  auto weight = unless_refused([&] { return Weight::parse(text); });
  if (const auto fixed = FixedWeight::parse(text)) {
    WeightSum sum;
    sum.add(*fixed);
    require(weight == sum.total(), "the fast and the exact parser of weights agree");
  }
  if (!weight) {
    return weight;
  }
  const std::string plain = weight->to_string();
  require(Weight::parse(plain) == *weight, "a weight is read back");
  require(weight->to_double() == std::strtod(text.c_str(), nullptr), "strtod agrees on a weight");
  if (const auto number = read_number(text, '.')) {
    require_equal(number->value.to_string(), plain, "a weight is the same as a binned number");
  }
  if (const auto standard = standard_number(text)) {
    require_equal(*standard, plain, "a weight is the same in its standard form");
  }
  return weight;
}

void check_marks(const std::string& text) {
  const auto standard = standard_number(text);
  bool standard_is_a_reading = false;
  bool has_reading = false;
  for (const char mark : {'.', ','}) {
    const auto number = read_number(text, mark);
    if (!number) {
      continue;
    }
    const std::string plain = number->value.to_string();
    has_reading = true;
    standard_is_a_reading = standard_is_a_reading || standard == plain;
    if (const auto weight =
            unless_refused([&] { return Weight::parse(plain_weight(text, mark)); })) {
      require_equal(weight->to_string(), plain, "marks mean the same in weights and in bins");
    }
    const auto again = read_number(plain, '.');
    require(again && again->value == number->value, "a number is read back");
  }
  if (standard) {
    require(standard_is_a_reading || !has_reading, "a standard form is one of the readings");
    require(standard_number(*standard) == standard, "a standard form is its own");
    const auto meaning = meaning_of(text);
    require(meaning && meaning->kind == Meaning::Kind::kNumber, "a number means a number");
  }
}

void check_order(Decimal low, Decimal high, const Decimal& step) {
  require((low < high) == (exact(low.to_string()) < exact(high.to_string())) &&
              (low == high) == (exact(low.to_string()) == exact(high.to_string())),
          "decimals are ordered as fractions are");
  if (high < low) {
    std::swap(low, high);
  }
  if (low < high) {
    const Decimal round = roundest_between(low, high);
    require(low < round && !(high < round), "a round number lies between its limits");
  }
  if (!(Decimal() < step)) {
    return;
  }
  const auto steps_to = [&](const Decimal& value) {
    const mpq_class ratio = exact(value.to_string()) / exact(step.to_string());
    mpz_class floor;
    mpz_fdiv_q(floor.get_mpz_t(), ratio.get_num_mpz_t(), ratio.get_den_mpz_t());
    return floor;
  };
  const mpz_class expected = steps_to(high) - steps_to(low);
  const auto multiples = multiples_between(low, high, step, kMostSteps);
  require(multiples ? expected == multiples->size() : expected > kMostSteps,
          "each multiple is found");
}

void check_float(std::string_view bytes) {
  double value = 0;
  std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
  const auto single = static_cast<float>(std::abs(value) < 1e38 ? value : 0);
  for (const ValueStyle& style : {style_of("pandas"), style_of(""), for_ids(style_of("polars"))}) {
    std::string text;
    append_float(value, style, text);
    require(std::isnan(value) || std::strtod(text.c_str(), nullptr) == value,
            "a double is read back");
    text.clear();
    append_float(single, style, text);
    require(std::strtof(text.c_str(), nullptr) == single, "a float is read back");
  }
}

/// Three numbers, one to a line.
bool check_numbers(std::string_view input) {
  Cells texts = split(input, '\n');
  texts.resize(3);
  std::vector<Decimal> numbers;
  mpq_class expected;
  WeightSum sum;
  for (const std::string& text : texts) {
    if (const auto weight = check_weight(text)) {
      expected += exact(weight->to_string());
      const auto fixed = FixedWeight::parse(text);
      fixed ? sum.add(*fixed) : sum.add(*weight);
    }
    check_marks(text);
    check_float(text);
    if (const auto number = read_number(text, text.find('.') == std::string::npos ? ',' : '.')) {
      numbers.push_back(number->value);
    }
  }
  const auto total = unless_refused([&] { return sum.total(); });
  require(total ? exact(total->to_string()) == expected : expected >= mpz_class(1) << 64U,
          "weights add up exactly");
  if (numbers.size() == texts.size()) {
    check_order(numbers[0], numbers[1], numbers[2]);
  }
  return !numbers.empty();
}

std::tm calendar_of(Day day) {
  const std::time_t seconds = std::time_t{day} * 86'400;
  std::tm date{};
  ::gmtime_r(&seconds, &date);
  return date;
}

std::optional<Day> check_date(const std::string& text, std::string_view order) {
  const auto day = read_date(text, order);
  if (day) {
    const std::tm date = calendar_of(*day);
    require_equal(
        iso_date(*day),
        fmt::format("{:04}-{:02}-{:02}", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday),
        "the C library agrees on a date");
    require(read_date(iso_date(*day), "ymd") == day, "a date is read back");
    require(!has_short_year(text), "a date without a century is not read");
    const auto year_first = read_date(text, "ymd");
    require(!year_first || year_first == day, "an order matters only where one is needed");
  }
  // Without a zone, a time means the same when its date is written again.
  const auto meaning = meaning_of(text);
  if (day && meaning && meaning->kind == Meaning::Kind::kTime) {
    require_equal(iso_date(*day), text.substr(0, 10), "an ISO time is binned by its date");
  }
  return day;
}

/// Two dates and a span, one to a line.
bool check_dates(std::string_view input) {
  Choices choices(input);
  const auto order = choices.one_of<std::string_view>({"dmy", "mdy", "ymd"});
  Cells texts = split(choices.rest(), '\n');
  texts.resize(3);
  const auto low = check_date(texts[0], order);
  const auto high = check_date(texts[1], order);
  const auto span = read_span(texts[2]);
  if (!low || !high || !span || *high < *low) {
    return false;
  }
  Day before = *low;
  for (const Day start : span_starts(*low, *high, *span, kMostSteps).value_or(std::vector<Day>())) {
    const std::tm date = calendar_of(start);
    require(before < start && start <= *high, "spans start in order, between their limits");
    require(
        span->days > 0
            ? start - before <= span->days && (span->days % 7 != 0 || date.tm_wday == 1)
            : date.tm_mday == 1 && (12 * (date.tm_year + 1900) + date.tm_mon) % span->months == 0,
        "weeks start on Mondays, and months on their first day");
    before = start;
  }
  return true;
}

}  // namespace

Target numbers_target() {
  return {"numbers",
          check_numbers,
          {"12\n0.25\n1.5e-3", "1,234.5\n(€ 1.234,50)\n12,34,567.0", "-0.3\n12.50-\n5 %",
           "18446744073709551615\n0.99999999999999999999\n1e-38", "1 000\n\u22121'000\n1E+2"},
          {"e-", "e999", "e-1100", ",000", ".000", "0000000000000000", "9999999999999999", "\u00a0",
           "\u2019", "$", "inf"}};
}

Target dates_target() {
  return {"dates",
          check_dates,
          {"031/01/2024\n29 Feb 2024 9:30 AM\n1w", "1Jan 5, 1999\n12/31/2003\n1q",
           "22020-W53\n2024-01-31T09:30:00.50+01:00\n1y", "0Q1 0001\n99991231\n999y",
           "02024-03\n2024 q2\n10d"},
          {"september", "0000", "0001", "9999", "-W01", "T00:00", "Z", "-02-29", "/24"}};
}

}  // namespace leakbound::fuzz
