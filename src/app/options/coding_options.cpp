#include "app/options/coding_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/options/table_options.h"
#include "base/cell_text.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound::app {
namespace {

/// One value of an option of the form COL=VALUE.
struct Setting {
  std::string name;
  /// Absent when it is for every column.
  std::optional<std::string> column;
  std::string value;

  [[noreturn]] void refuse(const Message& rule) const {
    refuse_value(name, column ? *column + '=' + value : value, rule);
  }

  [[nodiscard]] std::size_t whole() const {
    const auto number = parse_whole(value);
    if (!number) {
      refuse("it must end in a whole number");
    }
    return *number;
  }
};

/// A column's name may hold an equals sign, so a text is split at its last one. Where
/// `value_may_be_quoted`, a text whose first one comes after a double quote is all value.
std::vector<Setting> settings_of(const Given& given, bool value_may_be_quoted = false) {
  std::vector<Setting> settings;
  for (const auto& [text, column, is_split] : given.values()) {
    const std::size_t equals = text.rfind('=');
    if (is_split || equals == std::string::npos ||
        (value_may_be_quoted && text.find('"') < text.find('='))) {
      settings.push_back({given.name(), column, text});
    } else {
      settings.push_back({given.name(), text.substr(0, equals), text.substr(equals + 1)});
    }
  }
  return settings;
}

void store_bins(const Given& given, GivenCoding& coding, const char* example,
                BinRule (*rule_of)(const Setting&)) {
  for (const Setting& setting : settings_of(given)) {
    if (!setting.column || setting.value.empty()) {
      setting.refuse(compose("it must name a column and its bins, as in {}",
                             option_for_column(given.name(), "age", example)));
    }
    if (!coding.rules.bins.try_emplace(*setting.column, rule_of(setting)).second) {
      setting.refuse("that column has bins already");
    }
  }
}

void store_edges(const Given& given, GivenCoding& coding) {
  store_bins(given, coding, "18,40,65", [](const Setting& setting) {
    return BinRule{.edges = split_list(setting.name, setting.value)};
  });
}

void store_widths(const Given& given, GivenCoding& coding) {
  store_bins(given, coding, "10",
             [](const Setting& setting) { return BinRule{.width = setting.value}; });
}

void store_quantiles(const Given& given, GivenCoding& coding) {
  store_bins(given, coding, "5",
             [](const Setting& setting) { return BinRule{.quantiles = setting.whole()}; });
}

void store_missing(const Given& given, GivenCoding& coding) {
  CodingRules& rules = coding.rules;
  for (const auto& [name, column, list] : settings_of(given, true)) {
    const Cells markers = list.empty() ? Cells{""} : split_list(name, list);
    if (!column && !rules.missing) {
      rules.missing.emplace();
    }
    Cells& missing = column ? rules.missing_in[*column] : *rules.missing;
    missing.insert(missing.end(), markers.begin(), markers.end());
  }
}

void store_pooling(const Given& given, GivenCoding& coding) {
  for (const Setting& setting : settings_of(given)) {
    const bool is_new =
        setting.column
            ? coding.rules.pool_below.try_emplace(*setting.column, setting.whole()).second
            : !std::exchange(coding.pool_below, setting.whole());
    if (!is_new) {
      setting.refuse("it was given already");
    }
  }
}

const Options<GivenCoding>& coding_rows() {
  static const Options<GivenCoding> options{
      "Bins, missing and rare values",
      {{{"bins", takes::by_column("COL=a,b,c"),
         "Cut numbers or dates at these edges; each edge starts a bin"},
        store_edges},
       {{"bin-width", takes::by_column("COL=W"),
         "Bins of this width; for dates 7d, 1w, 6m, 1q or 5y"},
        store_widths},
       {{"quantiles", takes::by_column("COL=N"), "N bins of nearly equal size"}, store_quantiles},
       {{"missing", takes::by_column("[COL=]a,b"),
         "These cells and the empty one are one category;\nwithout COL, in every column"},
        store_missing},
       {{"pool-below", takes::by_column("[COL=]N"),
         "Pool values, or merge bins, that fewer than N rows hold;\n"
         "without COL, in every column but the secret"},
        store_pooling},
       {{"decimal-mark", takes::one_of("MARK", {"point", "comma"}),
         "point or comma, in binned columns; detected by default"},
        [](const Given& given, GivenCoding& coding) {
          coding.rules.decimal_mark = read_decimal_mark(given);
        }},
       {{"date-order", takes::one_of("ORDER", {"dmy", "mdy", "ymd"}),
         "dmy, mdy or ymd, in binned columns; detected by default"},
        [](const Given& given, GivenCoding& coding) {
          coding.rules.date_order = given.choice();
        }}}};
  return options;
}

/// Names each column as `columns` does, since an option may give it in another case.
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

}  // namespace

OptionGroup coding_options() { return coding_rows().group(); }

GivenCoding read_coding(const Arguments& arguments) {
  GivenCoding coding;
  coding_rows().read(arguments, coding);
  coding.rules.merge_spellings = arguments.text("spellings") == "merge";
  coding.rules.merge_numbers = arguments.text("numbers") == "merge";
  return coding;
}

CodingRules rules_for(GivenCoding given, const Columns& columns, const Columns& spared) {
  CodingRules& rules = given.rules;
  respell(rules.pool_below, columns);
  respell(rules.bins, columns);
  respell(rules.missing_in, columns);
  for (const std::string& column : columns) {
    if (given.pool_below && !has_column(spared, column)) {
      rules.pool_below.try_emplace(column, *given.pool_below);
    }
  }
  return std::move(rules);
}

std::string as_named_in(const Columns& columns, const std::string& name) {
  const auto alike = std::ranges::find(columns, standard_spelling(name), standard_spelling);
  return has_column(columns, name) || alike == columns.end() ? name : *alike;
}

}  // namespace leakbound::app
