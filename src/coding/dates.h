#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leakbound {

/// Days since 1970-01-01.
using Day = int;

/// Reads a date with a four-digit year. `order`, "dmy" or "mdy", is needed only when the year is
/// last and the month has no name. A time of day is ignored, and a week, a month or a quarter
/// stands for its first day.
std::optional<Day> read_date(std::string_view text, std::string_view order);

/// Whether `text` looks like 31/01/24, whose century cannot be known.
bool has_short_year(std::string_view text);

/// "2024-01-31"
std::string iso_date(Day day);

/// A length of time, in one of the two units.
struct Span {
  int days = 0;
  int months = 0;
};

/// Reads "10d", "2w", "6m", "1q" or "5y".
std::optional<Span> read_span(std::string_view text);

/// The days after `low` and up to `high` on which a span starts, or nothing if there are more than
/// `most`. Spans are counted from a fixed Monday or January, so two tables get the same edges.
std::optional<std::vector<Day>> span_starts(Day low, Day high, Span span, std::size_t most);

}  // namespace leakbound
