#include "coding/bin_limits.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "coding/dates.h"
#include "coding/notation.h"
#include "coding/numbers.h"

namespace leakbound {
namespace {

/// `first` and `second` are a cell's readings in the two rival notations.
template <typename Value>
std::optional<Value> only_reading(const std::optional<Value>& first,
                                  const std::optional<Value>& second, bool are_equal) {
  if (first && second) {
    return are_equal ? first : std::nullopt;
  }
  return first ? first : second;
}

}  // namespace

BinValueReader::BinValueReader(const ColumnCoding& form)
    : is_dated_(form.kind == kDateKind),
      mark_(form.decimal_mark),
      order_(form.date_order),
      missing_(form) {}

bool BinValueReader::read_long(std::string_view cell, double& value) {
  // Longer numbers are left to read(), which knows how long one may be.
  constexpr std::size_t kLongestPlain = 40;
  const char* const end = cell.data() + cell.size();
  const bool is_read =
      cell.size() <= kLongestPlain && std::from_chars(cell.data(), end, value).ptr == end;
  value += 0.0;  // There is no negative zero among decimals.
  return is_read;
}

std::optional<BinValueReader::Reading> BinValueReader::read(std::string_view cell) const {
  if (missing_.has_text(cell)) {
    return std::nullopt;
  }
  if (is_dated_) {
    const auto first = read_date(cell, order_.empty() ? "dmy" : std::string_view(order_));
    const auto second = order_.empty() ? read_date(cell, "mdy") : first;
    const auto day = only_reading(first, second, first == second);
    return day ? std::optional(Reading{static_cast<double>(*day), {}, !first || !second})
               : std::nullopt;
  }
  const auto first = read_number(cell, mark_ == kUnknownMark ? '.' : mark_);
  const auto second = mark_ == kUnknownMark ? read_number(cell, ',') : first;
  const auto number = only_reading(first, second, first && second && first->value == second->value);
  if (!number || missing_.has_value(number->value)) {
    return std::nullopt;
  }
  return Reading{number->value.to_double(), number->unit, !first || !second};
}

void BinLimits::add(std::span<const double> more) {
  values.insert(values.end(), more.begin(), more.end());
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

void BinLimits::add_readings(const Cells& cells) {
  std::vector<double> more;
  for (const std::string& cell : cells) {
    for (const Decimal& value :
         readings_of(cell, {.kind = form.kind, .decimal_mark = kUnknownMark})) {
      more.push_back(value.to_double());
    }
  }
  add(more);
}

BinLimits limits_of(const ColumnCoding& coding) {
  // An edge that is too near zero for a double lies at this limit.
  BinLimits limits{.form = coding, .values = {0}};
  limits.add_readings(coding.edges);
  limits.add_readings(coding.missing);
  return limits;
}

std::map<std::string, BinLimits> limits_of(const Coding& coding) {
  std::map<std::string, BinLimits> limits;
  for (const auto& [name, column] : coding) {
    if (!column.kind.empty()) {
      limits.emplace(name, limits_of(column));
    }
  }
  return limits;
}

}  // namespace leakbound
