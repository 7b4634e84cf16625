#include "coding_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <utility>

#include "base/cell_text.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "table_flags.h"

namespace leakbound::cli {
namespace {

/// One COL=VALUE. A column's name may hold an equals sign, and no value does.
struct Setting {
  std::string flag;
  std::string text;

  [[nodiscard]] bool names_a_column() const { return text.find('=') != std::string::npos; }
  [[nodiscard]] std::string column() const { return text.substr(0, text.rfind('=')); }
  [[nodiscard]] std::string value() const { return text.substr(text.rfind('=') + 1); }

  [[noreturn]] void refuse(std::string_view rule) const {
    throw InputError(fmt::format("{} is {}; {}", flag, in_quotes(text), rule));
  }

  [[nodiscard]] std::size_t whole() const {
    const std::string digits = value();
    const char* const end = digits.data() + digits.size();
    std::size_t number = 0;
    const auto [stop, error] = std::from_chars(digits.data(), end, number);
    if (error != std::errc() || stop != end) {
      refuse("it must end in a whole number");
    }
    return number;
  }
};

/// Names each column as `columns` does, since a flag may give it in another case.
template <typename Rule>
void respell(std::map<std::string, Rule>& rules, const Columns& columns) {
  std::map<std::string, Rule> respelled;
  for (auto& [name, rule] : rules) {
    if (!respelled.try_emplace(as_named_in(columns, name), std::move(rule)).second) {
      throw InputError(fmt::format("column {} is given two rules of one kind", in_quotes(name)));
    }
  }
  rules = std::move(respelled);
}

void read_bins(const Arguments& arguments, CodingRules& rules) {
  for (const auto& [flag, example] :
       {std::pair("--bins", "18,40,65"), {"--bin-width", "10"}, {"--quantiles", "5"}}) {
    for (const std::string& text : arguments.all(flag)) {
      const Setting setting{flag, text};
      if (!setting.names_a_column() || setting.value().empty()) {
        setting.refuse(
            fmt::format("it must name a column and its bins, as in {} age={}", flag, example));
      }
      BinRule rule;
      if (setting.flag == "--bins") {
        rule.edges = split_list(flag, setting.value());
      } else if (setting.flag == "--bin-width") {
        rule.width = setting.value();
      } else {
        rule.quantiles = setting.whole();
      }
      if (!rules.bins.try_emplace(setting.column(), std::move(rule)).second) {
        setting.refuse("that column has bins already");
      }
    }
  }
}

void read_pooling(const Arguments& arguments, const Columns& columns, CodingRules& rules) {
  std::optional<std::size_t> for_all;
  for (const std::string& text : arguments.all("--pool-below")) {
    const Setting setting{"--pool-below", text};
    const bool is_new = setting.names_a_column()
                            ? rules.pool_below.try_emplace(setting.column(), setting.whole()).second
                            : !std::exchange(for_all, setting.whole());
    if (!is_new) {
      setting.refuse("it was given already");
    }
  }
  respell(rules.pool_below, columns);
  // Pooling a secret weakens its protection, so that must be asked for by name.
  const Columns secret = arguments.columns("--secret");
  for (const std::string& column : columns) {
    if (for_all && !has_column(secret, column) && column != arguments.text("--survey-weight")) {
      rules.pool_below.try_emplace(column, *for_all);
    }
  }
}

std::vector<ColumnValue> split_missing(const Arguments& arguments) {
  std::vector<ColumnValue> values;
  for (const std::string& text : arguments.all("--missing")) {
    const Setting setting{"--missing", text};
    // In double quotes, a marker can hold an equals sign.
    const bool is_for_one = setting.names_a_column() && text.find('=') < text.find('"');
    values.push_back(is_for_one ? ColumnValue{setting.column(), setting.value()}
                                : ColumnValue{std::nullopt, text});
  }
  return values;
}

void read_missing(const Arguments& arguments, CodingRules& rules) {
  for (const auto& [column, list] :
       arguments.by_column("--missing").value_or(split_missing(arguments))) {
    const Cells markers = list.empty() ? Cells{""} : split_list("--missing", list);
    if (!column && !rules.missing) {
      rules.missing.emplace();
    }
    Cells& missing = column ? rules.missing_in[*column] : *rules.missing;
    missing.insert(missing.end(), markers.begin(), markers.end());
  }
}

}  // namespace

std::string as_named_in(const Columns& columns, const std::string& name) {
  const auto alike = std::ranges::find(columns, standard_spelling(name), standard_spelling);
  return has_column(columns, name) || alike == columns.end() ? name : *alike;
}

FlagGroup coding_flags() {
  return {
      "Bins, missing and rare values",
      {{"--bins", "COL=a,b,c", "Cut numbers or dates at these edges; each edge starts a bin", true},
       {"--bin-width", "COL=W", "Bins of this width; for dates 7d, 1w, 6m, 1q or 5y", true},
       {"--quantiles", "COL=N", "N bins of nearly equal size", true},
       {"--missing", "[COL=]a,b",
        "These cells and the empty one are one category;\n"
        "without COL, in every column",
        true},
       {"--pool-below", "[COL=]N",
        "Pool values, or merge bins, that fewer than N rows hold;\n"
        "without COL, in every column but the secret",
        true},
       {"--decimal-mark", "MARK", "point or comma, in binned columns; detected by default"},
       {"--date-order", "ORDER", "dmy, mdy or ymd, in binned columns; detected by default"}}};
}

CodingRules read_coding_flags(const Arguments& arguments, const Columns& columns) {
  CodingRules rules;
  read_bins(arguments, rules);
  read_pooling(arguments, columns, rules);
  read_missing(arguments, rules);
  respell(rules.bins, columns);
  respell(rules.missing_in, columns);
  rules.merge_spellings = arguments.text("--spellings") == "merge";
  rules.merge_numbers = arguments.text("--numbers") == "merge";
  rules.decimal_mark = read_decimal_mark(arguments, "--decimal-mark");
  if (arguments.has("--date-order")) {
    rules.date_order = arguments.choice("--date-order", {"dmy", "mdy", "ymd"});
  }
  return rules;
}

}  // namespace leakbound::cli
