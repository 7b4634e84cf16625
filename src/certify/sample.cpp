#include "certify/sample.h"

#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "certify/joint.h"
#include "certify/population.h"
#include "coding/rules.h"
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

namespace leakbound::certify {
namespace {

// With observed access an input names its secret value, or some cells of it.
std::vector<bool> inputs_open_to(const Cells& value, const Columns& secret, const Inputs& inputs) {
  std::vector<bool> is_open(inputs.tuples.size(), true);
  for (std::size_t i = 0; i < secret.size(); ++i) {
    if (has_column(inputs.reads, secret[i])) {
      const std::size_t position = find_columns(inputs.reads, {secret[i]})[0];
      for (std::size_t x = 0; x < is_open.size(); ++x) {
        is_open[x] = is_open[x] && inputs.tuples[x][position] == value[i];
      }
    }
  }
  return is_open;
}

std::vector<std::vector<std::uint32_t>> numbered_cells(const Inputs& inputs) {
  std::vector<std::vector<std::uint32_t>> cells;
  if (inputs.useful.size() > 1) {
    for (const std::size_t position : find_columns(inputs.reads, inputs.useful)) {
      Alphabet alphabet({position});
      std::vector<std::uint32_t>& numbers = cells.emplace_back();
      for (const Cells& tuple : inputs.tuples) {
        numbers.push_back(alphabet.add(tuple));
      }
    }
  }
  return cells;
}

double heaviest_weight(const Counts& counts, const std::string& column) {
  double heaviest = 0;
  for (const auto& [cell, weight] : read_survey_weights(counts, column)) {
    heaviest = std::max(heaviest, weight.to_double());
  }
  if (heaviest < 1e-100) {
    throw InputError(fmt::format("the survey weights {} are all below 1e-100; scale them up",
                                 in_quotes(column)));
  }
  return heaviest;
}

}  // namespace

std::vector<Sample> samples_of(const Counts& counts, const Columns& secret, const Inputs& inputs,
                               const std::optional<std::string>& survey_weight) {
  if (!counts_rows(counts)) {
    throw InputError(
        message("confidence-needs-rows",
                "a confidence needs the number of people sampled, and fractional counts do not "
                "give it; give the rows or whole counts, and name survey weights as {}",
                option("survey-weight")));
  }
  const Counts secrets = counts.select(secret);
  if (secrets.size() * inputs.tuples.size() > kMostSampleCells) {
    throw InputError(fmt::format(
        "{} secret values times {} inputs are too many for a confidence, where the limit is {}; "
        "bin numbers into ranges or name fewer columns",
        secrets.size(), inputs.tuples.size(), kMostSampleCells));
  }
  Sample empty{
      .rows = counts.total().count().value(), .secrets = {}, .cells = numbered_cells(inputs)};
  std::map<Cells, std::size_t> secret_numbers;
  for (const auto& [value, count] : secrets) {
    secret_numbers.emplace(value, empty.secrets.size());
    empty.secrets.push_back({count.count().value(), {}, {}, inputs_open_to(value, secret, inputs)});
  }
  std::map<Cells, std::uint32_t> input_numbers;
  for (std::uint32_t x = 0; x < inputs.tuples.size(); ++x) {
    input_numbers.emplace(inputs.tuples[x], x);
  }

  const Columns columns = union_of({secret, inputs.reads});
  const auto secret_at = find_columns(columns, secret);
  const auto input_at = find_columns(columns, inputs.reads);
  std::vector<Sample> samples;
  const auto add = [&](const Counts& weighted, long double heaviest) {
    Sample& sample = samples.emplace_back(empty);
    sample.is_weighted = samples.size() > 1;
    for (const auto& [cells, weight] : weighted.select(columns)) {
      const auto input = input_numbers.find(pick(cells, input_at));
      if (input == input_numbers.end()) {
        throw InputError("the mechanism has never seen " + describe_cells(pick(cells, input_at)));
      }
      sample.secrets[secret_numbers.at(pick(cells, secret_at))].weights[input->second] =
          (weight.count() ? static_cast<long double>(*weight.count()) : weight.to_double()) /
          heaviest;
    }
  };
  add(counts, 1);
  if (survey_weight && !is_weightless(counts, *survey_weight)) {
    const Counts weighted = survey_weighted(counts, *survey_weight);
    const long double heaviest = heaviest_weight(counts, *survey_weight);
    add(weighted, heaviest);
    const auto weights = read_survey_weights(counts, *survey_weight);
    const auto weight_at = find_columns(counts.columns(), {*survey_weight})[0];
    const auto columns_at = find_columns(counts.columns(), columns);
    for (const auto& [row, count] : counts) {
      const Cells cells = pick(row, columns_at);
      const long double weight = weights.at(row[weight_at]).to_double() / heaviest;
      samples[1]
          .secrets[secret_numbers.at(pick(cells, secret_at))]
          .squares[input_numbers.at(pick(cells, input_at))] += count.to_double() * weight * weight;
    }
  }
  return samples;
}

}  // namespace leakbound::certify
