#include "app/options/arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>

#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "table/csv/csv_row.h"

namespace leakbound::app {
namespace {

template <typename Number>
std::optional<Number> parse(std::string_view text) {
  Number value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && stop == text.data() + text.size() ? std::optional(value)
                                                                   : std::nullopt;
}

}  // namespace

void refuse_value(const std::string& name, const std::string& text, const Message& rule) {
  throw InputError(message("bad-value", "{} is {}; {}", option(name), in_quotes(text), rule));
}

std::optional<double> parse_amount(std::string_view text) {
  const auto value = parse<double>(text.starts_with('+') ? text.substr(1) : text);
  if (!value || !std::isfinite(*value) || *value < 0) {
    return std::nullopt;
  }
  return std::abs(*value);  // Not -0.
}

std::optional<std::size_t> parse_whole(std::string_view text) { return parse<std::size_t>(text); }

Cells split_list(const std::string& name, const std::string& list) {
  const std::string line = list + '\n';
  std::vector<CellSpan> spans;
  const ParsedRow row = parse_row(line, 0, ',', kMaxRowBytes, spans);
  if (list.empty() || row.status != RowStatus::kComplete || row.offset != line.size()) {
    refuse_value(name, list, R"(it must be a list such as a,b or "a, with a comma",b)");
  }
  Cells items;
  for (const CellSpan span : spans) {
    items.push_back(unquote(std::string_view(line).substr(span.begin, span.size)));
  }
  return items;
}

Columns read_columns(const std::string& name, const std::vector<Argument>& lists) {
  Columns columns;
  for (const Argument& list : lists) {
    for (std::string& column : split_list(name, list.text)) {
      if (has_column(columns, column)) {
        throw InputError(
            message("bad-value", "{} names column {} twice", option(name), in_quotes(column)));
      }
      columns.push_back(std::move(column));
    }
  }
  return columns;
}

double Given::number() const {
  const auto value = parse_amount(text());
  if (!value) {
    refuse("it must be a finite number, 0 or more");
  }
  return *value;
}

std::size_t Given::whole() const {
  const auto value = parse_whole(text());
  if (!value) {
    refuse("it must be a whole number, not negative");
  }
  return *value;
}

const std::string& Given::choice() const {
  const std::vector<std::string>& choices = declared_->takes.choices;
  if (std::ranges::find(choices, text()) == choices.end()) {
    refuse(fmt::format("it must be {}", fmt::join(choices, " or ")));
  }
  return text();
}

void Given::store_in(std::vector<std::filesystem::path>& field) const {
  for (const Argument& value : values()) {
    field.emplace_back(value.text);
  }
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  return has(name) ? std::optional(values_.at(name).front().text) : std::nullopt;
}

Columns Arguments::columns(const std::string& name) const {
  return has(name) ? read_columns(name, values_.at(name)) : Columns();
}

void Arguments::require(const std::string& name) const {
  if (!has(name)) {
    throw InputError(message("option-required", "{} is required; {} shows an example", option(name),
                             option("help")));
  }
}

void Arguments::forbid_both(const std::string& name, const std::string& other) const {
  if (has(name) && has(other)) {
    throw InputError(
        message("options-conflict", "{} cannot be combined with {}", option(name), option(other)));
  }
}

void Arguments::forbid_beside(const OptionGroup& group, const std::string& other) const {
  for (const Option& each : group.options) {
    forbid_both(each.name, other);
  }
}

void Arguments::forbid_without(const std::vector<std::string>& names,
                               const Message& lacking) const {
  for (const std::string& name : names) {
    if (has(name)) {
      throw InputError(message("option-needs-another", "{} needs {}", option(name), lacking));
    }
  }
}

std::vector<std::string> names_in(const OptionGroup& group) {
  std::vector<std::string> names;
  std::ranges::transform(group.options, std::back_inserter(names), &Option::name);
  return names;
}

}  // namespace leakbound::app
