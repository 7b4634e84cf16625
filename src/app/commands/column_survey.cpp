#include "app/commands/column_survey.h"

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>

#include "base/limits.h"
#include "base/text.h"
#include "coding/advice.h"
#include "coding/rules.h"
#include "design/core/constant_secret.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/lookalikes.h"
#include "table/count/count_for_bins.h"
#include "table/count/tally.h"
#include "table/read/pass.h"

namespace leakbound::app {
namespace {

/// Bounds the memory that an id column of a huge table can take.
constexpr std::size_t kMostCombinations = 200'000;
/// In a table of a few rows, any column has nearly a value per row.
constexpr std::size_t kFewestIdentifyingValues = 20;
constexpr std::uint64_t kFewestPeoplePerValue = 4;

struct TooManyCombinations : std::exception {};

std::optional<Counts> count_if_few(const OpenTable& file, const Columns& columns,
                                   const Coding& settled) {
  std::vector<std::size_t> seen(worker_count(file));
  TallyRules rules{.bins = limits_of(settled)};
  rules.on_new_tuple = [&](std::size_t worker, const Cells& /*cells*/) {
    if (++seen[worker] > kMostCombinations) {
      throw TooManyCombinations();
    }
  };
  try {
    Counts counts = Tally(file, columns, rules).count_all();
    // Checked again, so that the answer does not depend on how the rows were shared out.
    return counts.size() > kMostCombinations ? std::nullopt : std::optional(std::move(counts));
  } catch (const TooManyCombinations&) {
    return std::nullopt;
  }
}

/// The categories of the secret and of the column `name`, unless there are too many.
std::optional<Counts> count_coded(const OpenTable& file, const Columns& secret, Coding settled,
                                  const std::string& name, const CodingRules& rules) {
  if (rules.bins.contains(name)) {
    settled.merge(fit_columns(count_for_bins(file, {name}, rules), rules, {name}));
  }
  const std::optional<Counts> cells = count_if_few(file, union_of({secret, {name}}), settled);
  if (cells && !settled.contains(name)) {
    settled.merge(fit_columns(*cells, rules, {name}));
  }
  return cells ? std::optional(recode(*cells, settled)) : std::nullopt;
}

/// Whole weights count people. With survey weights each line is one, and probabilities describe a
/// population without end.
std::uint64_t people_in(Table table, const Counts& counts) {
  if (counts_rows(counts)) {
    return *counts.total().count();
  }
  if (std::round(counts.total().to_double()) == 1) {
    return std::numeric_limits<std::uint64_t>::max();
  }
  table.weight.reset();
  return *count(table, counts.columns()).total().count();
}

/// Lookalikes in a column get a warning here, since the column may never be used.
Table keeping_lookalikes(Table table) {
  for (Lookalikes* kind : {&table.spellings, &table.numbers}) {
    *kind = *kind == Lookalikes::kRefuse ? Lookalikes::kKeep : *kind;
  }
  return table;
}

}  // namespace

Survey survey_columns(const Table& table, const Columns& secret, double alpha,
                      const CodingRules& coding) {
  // This first pass also finds what is wrong with the file as a whole.
  const Counts secret_cells = count_for_bins(OpenTable(table), secret, coding);
  const std::uint64_t people = people_in(table, secret_cells);
  const Coding secret_coding = fit_columns(secret_cells, coding, secret);
  const OpenTable file(keeping_lookalikes(table));
  if (const std::size_t columns = file.layout().columns.size(); columns > kMaxRankedColumns) {
    file.refuse(message("too-many-columns",
                        "has {} columns, and the limit on ranking is {}; name some with {}",
                        columns, kMaxRankedColumns, option("useful")));
  }
  Survey survey;
  const Counts secret_counts = recode(secret_cells, secret_coding);
  if (auto warning = warn_of_constant_secret(secret_counts, secret)) {
    survey.warnings.push_back(std::move(*warning));
  }
  for (const std::string& name : secret) {
    if (const auto advice = suggest_bins(secret_counts, name)) {
      survey.warnings.push_back(*advice);
    }
  }
  for (const std::string& name : union_of({file.layout().columns})) {
    const auto is_this = [&](const std::string& other) { return file.same_column(name, other); };
    if (std::ranges::any_of(secret, is_this) || (table.weight && is_this(*table.weight))) {
      continue;
    }
    std::optional<Counts> counts;
    try {
      counts = count_coded(file, secret, secret_coding, name, coding);
    } catch (const InputError& error) {
      survey.warnings.push_back(
          message("column-skipped", "column {} was skipped: {}", in_quotes(name), error.message()));
      continue;
    }
    SurveyedColumn column{name, true, std::nullopt};
    if (counts) {
      column.inspection = inspect(*counts, secret, {name}, alpha);
      const std::size_t values = column.inspection->useful_values;
      column.identifies_rows =
          values >= kFewestIdentifyingValues && values > people / kFewestPeoplePerValue;
      const auto pair = find_lookalikes(*counts, secret.size(), table);
      if (pair && !column.identifies_rows) {
        survey.warnings.push_back(pair->message);
      }
    }
    survey.columns.push_back(std::move(column));
  }
  const auto rank = [](const SurveyedColumn& column) {
    return std::pair(column.identifies_rows,
                     column.inspection ? -column.inspection->disclosure.leakage.at("mi") : 0);
  };
  std::stable_sort(survey.columns.begin(), survey.columns.end(),
                   [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  return survey;
}

}  // namespace leakbound::app
