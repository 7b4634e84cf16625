#include "coding/dates.h"

#include <fmt/format.h>

#include <array>
#include <chrono>

#include "base/cell_text.h"

namespace leakbound {
namespace {

namespace calendar = std::chrono;

constexpr Day kAMonday = 4;
constexpr std::size_t kLongestDate = 64;
constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";

int floor_to_step(int value, int step) { return value - (value % step + step) % step; }

/// -1 unless there are from `fewest` to `most` digits, and nothing else.
int number_in(std::string_view digits, std::size_t fewest, std::size_t most) {
  const bool fits = digits.size() >= fewest && digits.size() <= most &&
                    TextCursor(digits).take_digits() == digits;
  return fits ? std::stoi(std::string(digits)) : -1;
}

int year_in(std::string_view text) { return number_in(text, 4, 4); }
int day_in(std::string_view text) { return number_in(text, 1, 2); }

int month_named(std::string_view text) {
  constexpr std::array<std::string_view, 12> kMonths = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  for (std::size_t month = 0; month < kMonths.size() && text.size() >= 3; ++month) {
    if (kMonths[month].starts_with(text)) {
      return static_cast<int>(month) + 1;
    }
  }
  return -1;
}

int month_in(std::string_view text) { return std::max(month_named(text), day_in(text)); }

std::optional<Day> day_of(int year, int month, int day) {
  if (year < 1 || month < 1 || day < 1) {
    return std::nullopt;
  }
  const auto date = calendar::year(year) / month / day;
  if (!date.ok()) {
    return std::nullopt;
  }
  return static_cast<Day>(calendar::sys_days(date).time_since_epoch().count());
}

calendar::year_month_day date_of(Day day) { return calendar::sys_days(calendar::days(day)); }

int months_since_year_zero(Day day) {
  const auto date = date_of(day);
  return 12 * static_cast<int>(date.year()) +
         static_cast<int>(static_cast<unsigned>(date.month())) - 1;
}

/// ISO 8601: week 1 holds 4 January, and a week belongs to the year of its Thursday.
std::optional<Day> monday_of(int year, int week) {
  const auto fourth = day_of(year, 1, 4);
  if (!fourth || week < 1) {
    return std::nullopt;
  }
  const Day monday = kAMonday + floor_to_step(*fourth - kAMonday, 7) + 7 * (week - 1);
  return date_of(monday + 3).year() == calendar::year(year) ? std::optional(monday) : std::nullopt;
}

/// In lower case, and without a time such as "T09:30:00Z" or " 9:30 AM".
std::string date_part(std::string_view text) {
  std::string date = ascii_lower_case(without_padding(text));
  const std::size_t colon = date.find(':');
  // SAS joins a day and its time with a colon, as in 05JAN2020:03:34:32.
  const bool is_joined = colon != std::string::npos && colon >= 4 &&
                         year_in(std::string_view(date).substr(colon - 4, 4)) > 0;
  const std::size_t gap = is_joined ? colon : date.find_last_of("t ", colon);
  if (colon == std::string::npos || gap == std::string::npos) {
    return date;
  }
  TextCursor time(std::string_view(date).substr(gap + 1));
  const bool is_time =
      day_in(time.take_digits()) >= 0 && time.skip({":"}) && time.take_digits().size() == 2;
  return is_time ? date.substr(0, gap) : date;
}

/// The runs of digits and of letters. Empty when anything but a separator lies between them.
std::vector<std::string_view> fields_of(std::string_view date) {
  std::vector<std::string_view> fields;
  for (TextCursor cursor(date); !cursor.rest().empty(); cursor.take_run("-/., ")) {
    const std::string_view digits = cursor.take_digits();
    fields.push_back(digits.empty() ? cursor.take_run(kLetters) : digits);
    if (fields.back().empty()) {
      return {};
    }
  }
  return fields;
}

std::optional<Day> from_three_fields(std::string_view a, std::string_view b, std::string_view c,
                                     std::string_view order) {
  if (b == "w") {
    return monday_of(year_in(a), day_in(c));
  }
  if (b == "m") {
    return day_of(year_in(a), day_in(c), 1);
  }
  if (b == "h" || b == "s") {
    return day_of(year_in(a), 6 * number_in(c, 1, 1) - 5, 1);
  }
  if (b == "q" || a == "q") {
    return b == "q" ? day_of(year_in(a), 3 * number_in(c, 1, 1) - 2, 1)
                    : day_of(year_in(c), 3 * number_in(b, 1, 1) - 2, 1);
  }
  if (year_in(a) > 0) {
    return day_of(year_in(a), month_in(b), day_in(c));
  }
  if (month_named(b) > 0 || (order == "dmy" && month_named(a) < 0)) {
    return day_of(year_in(c), month_in(b), day_in(a));
  }
  if (month_named(a) > 0 || order == "mdy") {
    return day_of(year_in(c), month_in(a), day_in(b));
  }
  return std::nullopt;
}

}  // namespace

std::optional<Day> read_date(std::string_view text, std::string_view order) {
  if (text.size() > kLongestDate) {
    return std::nullopt;
  }
  const std::string date = date_part(text);
  const std::vector<std::string_view> fields = fields_of(date);
  if (fields.size() == 3) {
    return from_three_fields(fields[0], fields[1], fields[2], order);
  }
  if (fields.size() == 2) {
    const std::size_t year = year_in(fields[0]) > 0 ? 0 : 1;
    return day_of(year_in(fields[year]), month_in(fields[1 - year]), 1);
  }
  const int packed = fields.size() == 1 ? number_in(fields[0], 8, 8) : -1;
  return day_of(packed / 10'000, packed / 100 % 100, packed % 100);
}

bool has_short_year(std::string_view text) {
  const std::string date = date_part(text);
  const std::vector<std::string_view> fields = fields_of(date);
  return fields.size() == 3 && month_in(fields[0]) > 0 && month_in(fields[1]) > 0 &&
         number_in(fields[2], 2, 2) >= 0;
}

std::string iso_date(Day day) {
  const auto date = date_of(day);
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::optional<Span> read_span(std::string_view text) {
  TextCursor cursor(text);
  const int number = number_in(cursor.take_digits(), 1, 5);
  const std::string_view unit = cursor.rest();
  if (number > 0 && (unit == "d" || unit == "w")) {
    return Span{.days = number * (unit == "w" ? 7 : 1)};
  }
  if (number > 0 && (unit == "m" || unit == "q")) {
    return Span{.months = number * (unit == "q" ? 3 : 1)};
  }
  return number > 0 && unit == "y" ? std::optional(Span{.months = 12 * number}) : std::nullopt;
}

std::optional<std::vector<Day>> span_starts(Day low, Day high, Span span, std::size_t most) {
  const bool in_days = span.days > 0;
  const int step = in_days ? span.days : span.months;
  const int first = in_days ? low - kAMonday : months_since_year_zero(low);
  const int last = in_days ? high - kAMonday : months_since_year_zero(high);
  std::vector<Day> starts;
  for (int next = floor_to_step(first, step) + step; next <= last; next += step) {
    if (starts.size() == most) {
      return std::nullopt;
    }
    starts.push_back(in_days ? next + kAMonday : *day_of(next / 12, next % 12 + 1, 1));
  }
  return starts;
}

}  // namespace leakbound
