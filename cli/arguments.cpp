#include "arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "leakbound/error.h"
#include "table/csv/csv_row.h"

namespace leakbound::cli {
namespace {

template <typename Number>
std::optional<Number> parse(std::string_view text) {
  Number value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && stop == text.data() + text.size() ? std::optional(value)
                                                                   : std::nullopt;
}

}  // namespace

std::optional<double> parse_amount(std::string_view text) {
  const auto value = parse<double>(text.starts_with('+') ? text.substr(1) : text);
  if (!value || !std::isfinite(*value) || *value < 0) {
    return std::nullopt;
  }
  return std::abs(*value);  // Not -0.
}

Cells split_list(const std::string& flag, const std::string& list) {
  const std::string line = list + '\n';
  std::vector<CellSpan> spans;
  const ParsedRow row = parse_row(line, 0, ',', kMaxRowBytes, spans);
  if (list.empty() || row.status != RowStatus::kComplete || row.offset != line.size()) {
    throw InputError(
        fmt::format(R"({} is {}; it must be a list such as a,b or "a, with a comma",b)", flag,
                    in_quotes(list)));
  }
  Cells items;
  for (const CellSpan span : spans) {
    items.push_back(unquote(std::string_view(line).substr(span.begin, span.size)));
  }
  return items;
}

void Arguments::add(const std::string& flag, std::vector<std::string> values) {
  values_[flag] = std::move(values);
}

void Arguments::add_by_column(const std::string& flag, std::vector<ColumnValue> values) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const auto& [column, value] : values) {
    texts.push_back(column ? *column + '=' + value : value);
  }
  add(flag, std::move(texts));
  by_column_[flag] = std::move(values);
}

std::optional<std::vector<ColumnValue>> Arguments::by_column(const std::string& flag) const {
  return by_column_.contains(flag) ? std::optional(by_column_.at(flag)) : std::nullopt;
}

std::vector<std::string> Arguments::all(const std::string& flag) const {
  return has(flag) ? values_.at(flag) : std::vector<std::string>();
}

std::optional<std::string> Arguments::text(const std::string& flag) const {
  return has(flag) ? std::optional(values_.at(flag).front()) : std::nullopt;
}

void Arguments::require(const std::string& flag) const {
  if (!has(flag)) {
    throw InputError(flag + " is required; --help shows an example");
  }
}

std::string Arguments::required(const std::string& flag) const {
  require(flag);
  return *text(flag);
}

std::optional<double> Arguments::number(const std::string& flag) const {
  if (!has(flag)) {
    return std::nullopt;
  }
  const auto value = parse_amount(*text(flag));
  if (!value) {
    refuse(flag, "it must be a finite number, 0 or more");
  }
  return value;
}

std::optional<std::size_t> Arguments::whole(const std::string& flag) const {
  if (!has(flag)) {
    return std::nullopt;
  }
  const auto value = parse<std::size_t>(*text(flag));
  if (!value) {
    refuse(flag, "it must be a whole number, not negative");
  }
  return value;
}

std::string Arguments::choice(const std::string& flag,
                              const std::vector<std::string>& choices) const {
  std::string chosen = text(flag).value_or(choices.front());
  if (std::ranges::find(choices, chosen) == choices.end()) {
    refuse(flag, fmt::format("it must be {}", fmt::join(choices, " or ")));
  }
  return chosen;
}

Columns Arguments::columns(const std::string& flag) const {
  Columns names;
  for (const std::string& list : all(flag)) {
    for (std::string& name : split_list(flag, list)) {
      if (std::ranges::find(names, name) != names.end()) {
        throw InputError(fmt::format("{} names column {} twice", flag, in_quotes(name)));
      }
      names.push_back(std::move(name));
    }
  }
  return names;
}

Columns Arguments::required_columns(const std::string& flag) const {
  require(flag);
  return columns(flag);
}

void Arguments::refuse(const std::string& flag, std::string_view rule) const {
  throw InputError(fmt::format("{} is {}; {}", flag, in_quotes(required(flag)), rule));
}

void Arguments::exclude(const std::string& flag, const std::string& other) const {
  if (has(flag) && has(other)) {
    throw InputError(fmt::format("{} cannot be combined with {}", flag, other));
  }
}

}  // namespace leakbound::cli
