#include "learning/split_table.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/mixing.h"
#include "base/text.h"
#include "base/wording.h"
#include "coding/held_coding.h"
#include "coding/labels.h"
#include "coding/rules.h"
#include "leakbound/error.h"
#include "learning/cross_fit.h"
#include "model/columns.h"
#include "model/numbered_counts.h"
#include "table/count/tally.h"
#include "table/read/hold_columns.h"

namespace leakbound {
namespace {

constexpr double kHeldOutShare = 0.4;
constexpr std::size_t kFewestLearnedPeople = 2;
constexpr std::size_t kClassesOfAmounts = 8;
/// Each class is a column of the release.
constexpr std::size_t kMostTargetClasses = 100;

/// The person of each row, numbered in order of first appearance.
std::vector<std::uint32_t> people_of(const OpenTable& file, const HeldColumn* ids,
                                     std::size_t rows) {
  std::vector<std::uint32_t> people(rows);
  std::iota(people.begin(), people.end(), 0);
  if (ids == nullptr) {
    return people;
  }
  if ((*ids->values)[0].empty()) {
    file.refuse(fmt::format("has an empty id in {}; give every row an id", in_quotes(ids->name)));
  }
  std::vector<std::optional<std::uint32_t>> numbers(ids->values->size());
  std::uint32_t next = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    std::optional<std::uint32_t>& number = numbers[ids->codes[row]];
    number = people[row] = number ? *number : next++;
  }
  return people;
}

void split_rows(const OpenTable& file, const std::vector<std::uint32_t>& person_of,
                SplitTable& table) {
  const std::size_t people = std::ranges::max(person_of) + std::size_t{1};
  if (people < kFewestLearnedPeople) {
    file.refuse("has only one person, so there is nobody to hold out");
  }
  table.repeated_id_rows = table.rows - people;
  SearchRandom random(0);
  std::vector<std::uint32_t> turns(people);
  std::iota(turns.begin(), turns.end(), 0);
  random.shuffle(turns);
  const auto held_out =
      static_cast<std::size_t>(std::ceil(kHeldOutShare * static_cast<double>(people)));
  // The test needs independent rows, so it takes one of each person's at random.
  table.held_out_rows.resize(held_out);
  std::vector<std::uint32_t> seen(held_out);
  for (std::uint32_t row = 0; row < table.rows; ++row) {
    if (const std::uint32_t turn = turns[person_of[row]]; turn >= held_out) {
      table.design_rows.push_back(row);
      table.folds.push_back(turn % kFolds);
    } else if (random.below(++seen[turn]) == 0) {
      table.held_out_rows[turn] = row;
    }
  }
  std::ranges::sort(table.held_out_rows);
}

/// Cuts a target of many numbers into classes, and says whether it was one.
bool code_amounts(const CodingRules& rules, SplitTable& table) {
  HeldColumn& target = table.target;
  const HeldColumn seen = some_rows_of(target, table.design_rows);
  const auto format = format_of_amounts(seen, rules);
  if (!format || rules.bins.contains(target.name)) {
    return false;
  }
  const std::set<std::string> markers = given_markers(rules, target.name);
  const auto amounts_in = [&](const HeldColumn& column) {
    std::vector<std::optional<double>> amounts = amounts_of(column, *format);
    for (std::size_t value = 0; value < amounts.size(); ++value) {
      amounts[value] =
          markers.contains(std::string((*column.values)[value])) ? std::nullopt : amounts[value];
    }
    return amounts;
  };
  CodingRules bins{.missing = rules.missing,
                   .missing_in = rules.missing_in,
                   .decimal_mark = format->decimal_mark};
  for (const double edge : quantile_edges(seen, amounts_in(seen), kClassesOfAmounts)) {
    bins.bins[target.name].edges.push_back(fmt::format("{}", edge));
  }
  // The edges are given, so fitting needs only to see the cells that are no amounts, and one that
  // is.
  const std::vector<std::optional<double>> amounts = amounts_in(target);
  Counts shown({target.name});
  for (std::size_t value = 0; value < amounts.size(); ++value) {
    if (!amounts[value] || value == amounts.size() / 2) {
      shown.add({std::string((*target.values)[value])});
    }
  }
  for (std::size_t row = 0; row < table.rows; ++row) {
    table.amounts.push_back(amounts[target.codes[row]]);
  }
  table.coding.merge(fit_columns(shown, bins, {target.name}));
  target = recoded(target, table.coding);
  return true;
}

void require_few_values(const SplitTable& table, const Problem& problem) {
  if (table.secrets.cells.size() > kMostSecretValues) {
    throw InputError(
        message("too-many-secret-values",
                "the secret, {}, has {}, and the limit is {}. Cut numbers into ranges with {}",
                listed(problem.secret), counted(table.secrets.cells.size(), "value"),
                kMostSecretValues, option("bins")));
  }
  if (table.cohorts.cells.size() > kMostSecretValues) {
    throw InputError(message("too-many-bounds",
                             "the secret and the given columns have {} together, and the limit is "
                             "{}. Cut numbers into ranges with {}",
                             counted(table.cohorts.cells.size(), "combination"), kMostSecretValues,
                             option("bins")));
  }
  if (const std::size_t classes = table.target.values->size(); classes > kMostTargetClasses) {
    throw InputError(message("too-many-classes",
                             "the target {} has {} classes, and the limit is {}. Merge them in the "
                             "table, or cut dates into ranges with {}",
                             in_quotes(table.target.name), with_commas(classes), kMostTargetClasses,
                             option("bins")));
  }
}

}  // namespace

SplitTable split_table(const Table& table, const Problem& problem,
                       const std::optional<std::string>& id) {
  const OpenTable file(table);
  const Columns names = union_of({problem.secret, problem.target, problem.useful, problem.given,
                                  id ? Columns{*id} : Columns()});
  const std::vector<std::size_t> positions = file.find(names);
  for (const std::size_t position : positions) {
    if (std::ranges::count(positions, position) > 1) {
      file.refuse(fmt::format("has one column, {}, that was named in two ways",
                              in_quotes(file.layout().columns[position])));
    }
  }
  const std::vector<HeldColumn> columns = hold_named(file, names);
  SplitTable split{.rows = columns.front().rows(),
                   .useful = pick(columns, find_columns(names, problem.useful)),
                   .secret = pick(columns, find_columns(names, problem.secret)),
                   .target = columns[problem.secret.size()]};
  split_rows(file, people_of(file, id ? &columns.back() : nullptr, split.rows), split);
  const bool has_amounts = code_amounts(problem.coding, split);
  Columns without_target = problem.given;
  std::erase(without_target, problem.target.front());
  // Counting refuses a secret or a class that is written in two ways.
  static_cast<void>(Tally(file, union_of({problem.secret, has_amounts ? Columns() : problem.target,
                                          without_target}))
                        .count_all());
  if (!has_amounts) {
    code_column(problem.coding, split.target, split.coding);
  }
  for (HeldColumn& column : split.secret) {
    code_column(problem.coding, column, split.coding);
  }
  split.secrets = combine(split.secret, split.rows);
  std::vector<HeldColumn> paired = pick(columns, find_columns(names, problem.given));
  for (HeldColumn& column : paired) {
    if (column.name != split.target.name) {
      code_column(problem.coding, column, split.coding);
    } else if (has_amounts && !problem.coding.bins.contains(column.name)) {
      throw InputError(
          message("option-needs-another",
                  "the target {} holds amounts, so to give it with {}, cut it into ranges with {}",
                  in_quotes(column.name), option("given"), option("bins")));
    } else {
      column = split.target;
    }
  }
  paired.insert(paired.end(), split.secret.begin(), split.secret.end());
  split.cohorts = combine(paired, split.rows);
  require_few_values(split, problem);
  return split;
}

}  // namespace leakbound
