#include "app/host/input.h"

#include <cmath>

#include "base/text.h"
#include "base/wording.h"
#include "coding/rules.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "store/table_for.h"
#include "table/count/count_for_bins.h"
#include "table/read/open_table.h"

namespace leakbound::app {

Table told_of(Table table, const CodingRules& rules) {
  for (const auto& [column, bins] : rules.bins) {
    table.not_categories.push_back(column);
  }
  return table;
}

Table told_of(Table table, const Problem& problem) {
  if (problem.survey_weight) {
    table.survey_weight = problem.survey_weight;
  }
  return told_of(std::move(table), problem.coding);
}

std::vector<Message> table_warnings(const Table& table, std::vector<Message> others) {
  if (!table.weight && OpenTable(table).has({"count"})) {
    others.insert(
        others.begin(),
        message("may-be-counts",
                "each line was taken as one row, though the table has a column 'count'. If it is "
                "a table of counts, these figures are wrong: give {}",
                option("weight", "count")));
  }
  return others;
}

Input::Input(Host& host, const Table& table, const FilePlan::Name& matrix, const Columns& secret,
             const Columns& useful)
    : host_(&host),
      name_(matrix.value_or(table.path)),
      table_(matrix ? table : host.open_table(table)) {
  if (matrix && (!table.path.empty() || table.source)) {
    throw InputError(message("options-conflict", "{} cannot be combined with {}", option("TABLE"),
                             option("matrix")));
  }
  if (matrix) {
    matrix_ = host.read_matrix(*matrix, secret, useful);
  }
}

Counts Input::count(const Columns& columns, const CodingRules& rules) const {
  if (!matrix_) {
    return count_for_bins(OpenTable(table_), columns, rules);
  }
  for (const std::string& name : columns) {
    if (!has_column(matrix_->columns(), name)) {
      throw InputError(
          message("matrix-lacks-column",
                  "a matrix holds only the secret and the useful column, not {}; for more, "
                  "give a table of probabilities with {}",
                  in_quotes(name), option("weight")));
    }
  }
  return matrix_->select(columns);
}

Counts Input::count(const Problem& problem) const {
  return matrix_ ? count(counted_columns(problem)) : count_for_problem(table_, problem);
}

std::vector<Message> Input::warnings(std::vector<Message> others) const {
  if (!matrix_) {
    return table_warnings(table_, std::move(others));
  }
  // Labels are guessed, and a wrong guess shows in the shape.
  Columns secret = matrix_->columns();
  const Columns useful = {secret.back()};
  secret.pop_back();
  host_->console().note(message("matrix-shape", "the matrix was read as {} by {}",
                                counted(matrix_->select(secret).size(), "secret value"),
                                counted(matrix_->select(useful).size(), "useful value")));
  const double total = matrix_->total().to_double();
  if (!counts_rows(*matrix_) && std::abs(total - 1) > 1e-3) {
    others.insert(others.begin(),
                  message("matrix-scaled",
                          "the matrix sums to {}, and was scaled to 1. It must be the joint "
                          "distribution P(S,Y), not a conditional one",
                          figure(total)));
  }
  return others;
}

}  // namespace leakbound::app
