#include "app/options/table_task.h"

#include <algorithm>
#include <set>

#include "app/options/coding_options.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound::app {
namespace {

Columns names_in_table(const OpenTable& file, const Columns& names) {
  return pick(file.layout().columns, file.find(names));
}

Columns columns_but(const OpenTable& file, const Columns& others) {
  Columns columns = file.layout().columns;
  std::erase_if(columns, [&](const std::string& name) { return has_column(others, name); });
  if (columns.empty()) {
    file.refuse(message("no-useful-column", "has no column left to release"));
  }
  return columns;
}

}  // namespace

Option drop_option() {
  return {"drop", takes::columns(),
          compose("In place of {}: release every other column but these", option("useful"))};
}

TableTask read_table_task(const Arguments& arguments, const Problem& problem) {
  const GivenCoding coding = read_coding(arguments);
  return {.secret = problem.secret,
          .useful = problem.useful,
          .drop = arguments.columns("drop"),
          .keep = problem.keep,
          .criterion = problem.criterion,
          .coding = coding.rules,
          .pool_below = coding.pool_below};
}

std::string name_in_table(const OpenTable& file, const std::string& name) {
  return names_in_table(file, {name}).front();
}

Problem settle_task(const OpenTable& file, const TableTask& task,
                    const std::optional<std::string>& id) {
  if (!task.useful.empty() && !task.drop.empty()) {
    throw InputError(message("options-conflict", "{} cannot be combined with {}", option("drop"),
                             option("useful")));
  }
  Problem problem;
  problem.secret = names_in_table(file, task.secret);
  problem.keep = names_in_table(file, task.keep);
  problem.criterion = task.criterion;
  const Columns dropped = names_in_table(file, task.drop);
  for (const std::string& name : problem.keep) {
    if (has_column(dropped, name)) {
      throw InputError(fmt::format("the column {} is both kept and dropped", in_quotes(name)));
    }
  }
  Columns others = union_of({problem.secret, problem.keep, dropped});
  for (const std::optional<std::string>& name : {id, file.table().weight}) {
    if (name) {
      others.push_back(name_in_table(file, *name));
    }
  }
  // Finding the columns by name refuses a name that several of them share.
  std::vector<std::size_t> positions =
      file.find(task.useful.empty() ? columns_but(file, others) : task.useful);
  std::ranges::sort(positions);
  problem.useful = pick(file.layout().columns, positions);
  problem.coding =
      rules_for({task.coding, task.pool_below}, counted_columns(problem), problem.secret);
  validate(problem);
  return problem;
}

}  // namespace leakbound::app
