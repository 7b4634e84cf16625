#include "coding/rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/cell_text.h"
#include "base/message.h"
#include "base/text.h"
#include "coding/bins.h"
#include "coding/labels.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/lookalikes.h"

namespace leakbound {
namespace {

/// For the one column of `counts`: the value that stands for each set of lookalikes that `rules`
/// merge. It is a missing marker if the set has one, and otherwise its commonest cell.
Cells merged_values(const Counts& counts, const CodingRules& rules) {
  std::map<std::string, std::pair<double, std::string>> heaviest;
  const auto offer = [&](const std::string& cell, double weight) {
    if (standard_number(cell) ? rules.merge_numbers : rules.merge_spellings) {
      auto& best = heaviest[standard_form(cell)];
      best = weight > best.first ? std::pair(weight, cell) : best;
    }
  };
  for (const std::string& marker : given_markers(rules, counts.columns().front())) {
    offer(marker, HUGE_VAL);
  }
  for (const auto& [cells, weight] : counts) {
    offer(cells.front(), std::max(weight.to_double(), 1e-300));
  }
  Cells values;
  for (auto& [form, best] : heaviest) {
    values.push_back(std::move(best.second));
  }
  std::ranges::sort(values);
  return values;
}

void require_in_use(const std::string& column, const Columns& in_use, std::string_view treatment) {
  if (!has_column(in_use, column)) {
    const auto nearest = nearest_name(column, in_use);
    throw InputError(fmt::format("{} is to be {}, but is not one of the columns in use, {}{}",
                                 in_quotes(column), treatment, describe_cells(in_use),
                                 nearest ? "; did you mean " + in_quotes(*nearest) + '?' : ""));
  }
}

/// The markers and the pool of the one column of `counts`, which has no bins.
ColumnCoding fit_categories(const Counts& counts, const CodingRules& rules) {
  std::set<std::string> markers = given_markers(rules, counts.columns().front());
  std::set<std::string> values;
  for (const auto& [cells, weight] : counts) {
    if (!markers.contains(cells.front())) {
      values.insert(cells.front());
    }
  }
  ColumnCoding coding{.missing = {markers.begin(), markers.end()}};
  if (!markers.empty()) {
    // With no marker beside it, "(missing)" is this label itself, in a table that is coded already.
    const bool has_markers = values.size() < counts.size();
    coding.missing_label =
        has_markers ? word_label(kMissingWord, values) : word_label(kMissingWord);
  }
  const auto rule = rules.pool_below.find(counts.columns().front());
  for (const auto& [cells, weight] : counts) {
    const std::string& cell = cells.front();
    const bool is_missing =
        !markers.empty() && (markers.contains(cell) || cell == coding.missing_label);
    if (rule != rules.pool_below.end() && !is_missing && *weight.count() < rule->second) {
      coding.pooled.push_back(cell);
    }
  }
  if (!coding.pooled.empty()) {
    values.merge(markers);
    coding.pooled_label = word_label(kPooledWord, values);
  }
  return coding;
}

}  // namespace

void validate_rules(const CodingRules& rules, const Columns& in_use) {
  for (const auto& [column, rule] : rules.bins) {
    require_in_use(column, in_use, "binned");
    validate_bin_rule(column, rule);
  }
  for (const auto& [column, markers] : rules.missing_in) {
    require_in_use(column, in_use, "given missing markers");
  }
  for (const auto& [column, fewest] : rules.pool_below) {
    require_in_use(column, in_use, "pooled");
    if (fewest < 2) {
      throw InputError(
          fmt::format("pooling below {} rows would pool nothing; give 2 or more", fewest));
    }
  }
  if (const char mark = rules.decimal_mark.value_or('.'); mark != '.' && mark != ',') {
    throw InputError(fmt::format("the decimal mark is {}; it must be a point or a comma",
                                 in_quotes(std::string(1, mark))));
  }
  if (!has_column({"ymd", "dmy", "mdy"}, rules.date_order.value_or("ymd"))) {
    throw InputError(fmt::format("the date order is {}; it must be ymd, dmy or mdy",
                                 in_quotes(*rules.date_order)));
  }
}

bool counts_rows(const Counts& counts) {
  return std::all_of(counts.begin(), counts.end(),
                     [](const auto& row) { return row.second.count().has_value(); });
}

Coding fit_coding(const Counts& counts, const CodingRules& rules) {
  validate_rules(rules, counts.columns());
  return fit_columns(counts, rules, counts.columns());
}

Coding fit_columns(const Counts& counts, const CodingRules& rules, const Columns& columns) {
  if (!rules.pool_below.empty() && !counts_rows(counts)) {
    throw InputError(
        message("pooling-needs-rows",
                "rare values are pooled by their number of rows, which fractional weights do not "
                "give; pool a table of rows or of whole counts, and name survey weights as {}",
                option("survey-weight")));
  }
  const bool merges = rules.merge_spellings || rules.merge_numbers;
  Coding coding;
  for (const std::string& column : columns) {
    if (rules.bins.contains(column)) {
      coding[column] = fit_bins(counts.select({column}), rules);
    } else if (merges || !given_markers(rules, column).empty() ||
               rules.pool_below.contains(column)) {
      const Counts cells = counts.select({column});
      const ColumnCoding merging{.merged = merged_values(cells, rules)};
      ColumnCoding categories = fit_categories(recode(cells, {{column, merging}}), rules);
      categories.merged = merging.merged;
      if (categories != ColumnCoding{}) {
        coding[column] = std::move(categories);
      }
    }
  }
  return coding;
}

}  // namespace leakbound
