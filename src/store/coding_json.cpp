#include "store/coding_json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/json_text.h"
#include "coding/notation.h"

namespace leakbound {
namespace {

constexpr std::array<std::string_view, 10> kFields = {
    "kind",    "edges",         "labels", "decimal_mark", "date_order",
    "missing", "missing_label", "pooled", "pooled_label", "merged"};

std::string column_json(const ColumnCoding& coding) {
  std::vector<std::string> fields;
  const auto add = [&](std::string_view name, const std::string& json) {
    fields.push_back(fmt::format("\n      \"{}\": {}", name, json));
  };
  if (!coding.kind.empty()) {
    add("kind", json_string(coding.kind));
    add("edges", json_strings(coding.edges));
    add("labels", json_strings(coding.labels));
    if (coding.decimal_mark != kUnknownMark) {
      add("decimal_mark", json_string(std::string(1, coding.decimal_mark)));
    }
  }
  if (!coding.date_order.empty()) {
    add("date_order", json_string(coding.date_order));
  }
  if (!coding.missing.empty()) {
    add("missing", json_strings(coding.missing));
    add("missing_label", json_string(coding.missing_label));
  }
  if (!coding.pooled.empty()) {
    add("pooled", json_strings(coding.pooled));
    add("pooled_label", json_string(coding.pooled_label));
  }
  if (!coding.merged.empty()) {
    add("merged", json_strings(coding.merged));
  }
  return fmt::format("{{{}\n    }}", fmt::join(fields, ","));
}

ColumnCoding read_column(const std::string& column, const JsonField& field) {
  // A rule that was passed over would put rows in other categories than were certified.
  for (const auto& [name, value] : field.object()) {
    if (std::ranges::find(kFields, name) == kFields.end()) {
      throw InputError(fmt::format("the coding of column {} has the unknown field {}",
                                   in_quotes(column), in_quotes(name)));
    }
  }
  const auto text = [&](const char* name) { return field.has(name) ? field[name].text() : ""; };
  const auto texts = [&](const char* name) {
    return field.has(name) ? field[name].texts() : Cells{};
  };
  ColumnCoding coding{.kind = text("kind"),
                      .edges = texts("edges"),
                      .labels = texts("labels"),
                      .date_order = text("date_order"),
                      .missing = texts("missing"),
                      .missing_label = text("missing_label"),
                      .pooled = texts("pooled"),
                      .pooled_label = text("pooled_label"),
                      .merged = texts("merged")};
  if (field.has("decimal_mark")) {
    const std::string mark = text("decimal_mark");
    if (mark != "." && mark != ",") {
      throw InputError(
          fmt::format("the decimal mark of column {} is {}; it must be a point or a comma",
                      in_quotes(column), in_quotes(mark)));
    }
    coding.decimal_mark = mark.front();
  } else if (!coding.kind.empty()) {
    coding.decimal_mark = kUnknownMark;
  }
  return coding;
}

}  // namespace

std::string coding_json(const Coding& coding) {
  std::vector<std::string> columns;
  for (const auto& [column, column_coding] : coding) {
    columns.push_back(fmt::format("\n    {}: {}", json_string(column), column_json(column_coding)));
  }
  return fmt::format("{{{}\n  }}", fmt::join(columns, ","));
}

Coding read_coding(const JsonField& field) {
  Coding coding;
  for (const auto& [column, value] : field.object()) {
    coding[column] = read_column(column, field[column]);
  }
  return coding;
}

}  // namespace leakbound
