#include "distribution.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/text.h"
#include "base/wording.h"
#include "coding/rules.h"
#include "host.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "table_flags.h"

namespace leakbound::cli {

namespace {

Table read_table_or_threads(const Arguments& arguments) {
  if (!arguments.has("--matrix")) {
    return read_table_flags(arguments);
  }
  for (const Flag& flag : table_flags().flags) {
    if (flag.name != "--threads") {
      arguments.exclude(flag.name, "--matrix");
    }
  }
  return {.path = {}, .threads = read_threads(arguments)};
}

}  // namespace

FlagGroup distribution_flags() {
  FlagGroup group = table_flags();
  group.flags.push_back({"--matrix", "FILE",
                         "In place of TABLE: a joint distribution, with a row for each secret\n"
                         "value and a column for each useful one; labels are optional"});
  return group;
}

Arguments with_matrix_names(Arguments arguments) {
  for (const auto& [flag, name] : {std::pair{"--secret", "S"}, std::pair{"--useful", "Y"}}) {
    if (arguments.has("--matrix") && !arguments.has(flag)) {
      arguments.add(flag, {name});
    }
  }
  return arguments;
}

Distribution::Distribution(const Arguments& arguments)
    : host_(&arguments.host()), table_(read_table_or_threads(arguments)) {
  if (const auto path = arguments.text("--matrix")) {
    matrix_ = arguments.host().read_matrix(*path, arguments.columns("--secret"),
                                           arguments.columns("--useful"));
  }
}

Counts Distribution::count(const Columns& columns) const {
  if (!matrix_) {
    return leakbound::count(table_, columns);
  }
  for (const std::string& name : columns) {
    if (!has_column(matrix_->columns(), name)) {
      throw InputError(
          fmt::format("a matrix holds only the secret and the useful column, not {}; for more, "
                      "give a table of probabilities with --weight",
                      in_quotes(name)));
    }
  }
  return matrix_->select(columns);
}

std::vector<std::string> Distribution::warnings(std::vector<std::string> others) const {
  if (!matrix_) {
    return table_warnings(table_, std::move(others));
  }
  // Labels are guessed, and a wrong guess shows in the shape.
  Columns secret = matrix_->columns();
  const Columns useful = {secret.back()};
  secret.pop_back();
  host_->note(fmt::format("the matrix was read as {} by {}",
                          counted(matrix_->select(secret).size(), "secret value"),
                          counted(matrix_->select(useful).size(), "useful value")));
  const double total = matrix_->total().to_double();
  if (!counts_rows(*matrix_) && std::abs(total - 1) > 1e-3) {
    others.insert(others.begin(),
                  fmt::format("the matrix sums to {}, and was scaled to 1. It must be the joint "
                              "distribution P(S,Y), not a conditional one",
                              figure(total)));
  }
  return others;
}

}  // namespace leakbound::cli
