#include "certify/survey_weight.h"

#include <fmt/core.h>
#include <gmpxx.h>

#include <algorithm>
#include <string_view>

#include "base/text.h"
#include "certify/population.h"
#include "leakbound/error.h"
#include "table/columns.h"

namespace leakbound {
namespace {

using WeightsByCell = std::map<std::string, Weight>;

bool contains(std::string_view cell, char mark) {
  return cell.find(mark) != std::string_view::npos;
}

bool could_group_thousands(std::string_view cell) {
  const std::size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell[0] != '0';
}

// Reading 1,250 as a little over one, beside 980, would turn the weighting upside down.
void require_clear_commas(const WeightsByCell& weights) {
  std::string_view with_comma;
  std::string_view with_point;
  std::string_view large_whole;
  bool all_could_group = true;
  for (const auto& [cell, weight] : weights) {
    if (contains(cell, ',')) {
      with_comma = cell;
      all_could_group = all_could_group && could_group_thousands(cell);
    } else if (contains(cell, '.')) {
      with_point = cell;
    } else if (cell.size() > 1) {
      large_whole = cell;
    }
  }
  const std::string_view rival = with_point.empty() && all_could_group ? large_whole : with_point;
  if (!with_comma.empty() && !rival.empty()) {
    throw InputError(
        fmt::format("beside {}, the comma in {} could mark decimals or thousands; write the "
                    "weights with a decimal point and no grouping",
                    in_quotes(rival), in_quotes(with_comma)));
  }
}

Weight parse_cell(std::string cell) {
  if (std::ranges::count(cell, ',') == 1 && !contains(cell, '.')) {
    std::ranges::replace(cell, ',', '.');
  }
  return Weight::parse(cell);
}

}  // namespace

WeightsByCell certify::read_survey_weights(const Counts& counts, const std::string& column) {
  const std::size_t position = find_columns(counts.columns(), {column})[0];
  WeightsByCell weights;
  try {
    for (const auto& [cells, count] : counts) {
      if (const auto [entry, is_new] = weights.try_emplace(cells[position]); is_new) {
        entry->second = parse_cell(entry->first);
      }
    }
    require_clear_commas(weights);
  } catch (const InputError& error) {
    throw InputError(fmt::format("in the survey weights {}, {}", in_quotes(column), error.what()));
  }
  return weights;
}

Weight certify::product(const Weight& a, const Weight& b) {
  if (a == Weight(1) || b == Weight(1)) {
    return a == Weight(1) ? b : a;
  }
  mpz_class digits = 1;
  std::size_t decimals = 0;
  for (std::string factor : {a.to_string(), b.to_string()}) {
    if (const std::size_t point = factor.find('.'); point != std::string::npos) {
      factor.erase(point, 1);
      decimals += factor.size() - point;
    }
    digits *= mpz_class(factor, 10);
  }
  return Weight::parse(fmt::format("{}e-{}", digits.get_str(), decimals));
}

bool is_weightless(const Counts& counts, const std::string& column) {
  return std::ranges::all_of(certify::read_survey_weights(counts, column),
                             [](const auto& entry) { return entry.second == Weight(); });
}

Counts survey_weighted(const Counts& counts, const std::string& column) {
  const WeightsByCell weights = certify::read_survey_weights(counts, column);
  const std::size_t position = find_columns(counts.columns(), {column})[0];
  Counts weighted(counts.columns());
  for (const auto& [cells, count] : counts) {
    weighted.add(cells, certify::product(count, weights.at(cells[position])));
  }
  if (weighted.size() == 0 && counts.size() > 0) {
    throw InputError(fmt::format(
        "the survey weights {} are all zero, so the rows stand for no one; leave those rows out, "
        "or name another column",
        in_quotes(column)));
  }
  return weighted;
}

}  // namespace leakbound
