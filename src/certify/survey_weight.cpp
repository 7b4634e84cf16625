#include "certify/survey_weight.h"

#include <fmt/core.h>
#include <gmpxx.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "certify/population.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {
namespace {

using WeightsByCell = std::map<std::string, Weight>;

/// Only the reader sees the whole column, and so can tell a decimal comma from a grouping one.
Weight parse_cell(const std::string& cell) {
  if (cell.find(',') != std::string::npos) {
    throw InputError(fmt::format(
        "the comma in {} could mark decimals or thousands; write a decimal point, or name the "
        "column as the table's survey weight when counting it",
        in_quotes(cell)));
  }
  return Weight::parse(cell);
}

/// Exact. Throws InputError when the product is no Weight.
Weight product(const Weight& a, const Weight& b) {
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
  } catch (const InputError& error) {
    throw InputError(compose("in the survey weights {}, {}", in_quotes(column), error.message()));
  }
  return weights;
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
    weighted.add(cells, product(count, weights.at(cells[position])));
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
