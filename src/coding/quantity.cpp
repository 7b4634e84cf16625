#include "coding/quantity.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include "coding/dates.h"
#include "coding/numbers.h"

namespace leakbound {
namespace {

/// So many of a column's values are enough to tell how it is written.
constexpr std::size_t kSampledValues = 2000;

/// The seconds in "13:05" or "13:05:22".
std::optional<double> read_time_of_day(std::string_view cell) {
  double seconds = 0;
  const char* next = cell.data();
  const char* const end = next + cell.size();
  for (const double unit : {3600, 60, 1}) {
    unsigned part = 0;
    const auto [after, error] = std::from_chars(next, end, part);
    seconds += unit * part;
    if (error != std::errc() || (after != end && *after != ':')) {
      break;
    }
    if (after == end) {
      return next != cell.data() ? std::optional(seconds) : std::nullopt;
    }
    next = after + 1;
  }
  return std::nullopt;
}

std::optional<double> read_amount(std::string_view cell, char decimal_mark) {
  double amount = 0;
  const char* const end = cell.data() + cell.size();
  // Most numbers are plain, and this way is many times as quick as the general one.
  const auto [after, error] = std::from_chars(cell.data(), end, amount, std::chars_format::fixed);
  if (error != std::errc() || after != end ||
      (decimal_mark != '.' && cell.find('.') != std::string_view::npos)) {
    const auto number = read_number(cell, decimal_mark);
    amount = number ? number->value.to_double() : NAN;
  }
  return std::isfinite(amount) ? std::optional(amount) : std::nullopt;
}

std::vector<QuantityFormat> formats_allowed_by(const CodingRules& rules) {
  std::vector<QuantityFormat> formats;
  for (const char mark : {'.', ','}) {
    if (rules.decimal_mark.value_or(mark) == mark) {
      formats.push_back({"number", mark});
    }
  }
  for (const std::string& order :
       rules.date_order ? Cells{*rules.date_order} : Cells{"dmy", "mdy"}) {
    formats.push_back({"date", '.', order});
  }
  formats.push_back({"time"});
  return formats;
}

}  // namespace

std::optional<double> QuantityFormat::read(std::string_view cell) const {
  if (kind == "number") {
    return read_amount(cell, decimal_mark);
  }
  return kind == "date" ? std::optional<double>(read_date(cell, date_order))
                        : read_time_of_day(cell);
}

DetectedFormat detect_format(const Texts& values, const CodingRules& rules) {
  DetectedFormat detected;
  std::vector<std::optional<double>> best_readings;
  std::size_t most = 0;
  for (const QuantityFormat& format : formats_allowed_by(rules)) {
    std::vector<std::optional<double>> readings;
    std::size_t read = 0;
    for (std::size_t value = 0; value < values.size();
         value += 1 + values.size() / kSampledValues) {
      read += readings.emplace_back(format.read(values[value])) ? 1 : 0;
    }
    if (read > most && 2 * read > readings.size()) {
      detected = {format};
      most = read;
      best_readings = std::move(readings);
    } else if (detected.format && read == most && readings != best_readings) {
      detected.is_in_doubt = true;
    }
  }
  return detected;
}

}  // namespace leakbound
