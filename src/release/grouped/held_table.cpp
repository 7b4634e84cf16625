#include "release/grouped/held_table.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/parallel.h"
#include "coding/held_coding.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "table/count/tally.h"
#include "table/read/hold_columns.h"

namespace leakbound {

void HeldTable::drop(const Columns& names) {
  for (std::size_t column = useful.size(); column-- > 0;) {
    if (has_column(names, useful[column].name)) {
      roles.coding.erase(useful[column].name);
      useful.erase(useful.begin() + static_cast<std::ptrdiff_t>(column));
      scales.erase(scales.begin() + static_cast<std::ptrdiff_t>(column));
    }
  }
  roles.useful = roles.columns = names_of(useful);
}

Counts HeldTable::count(const Columns& names) const {
  std::vector<HeldColumn> counted;
  for (const auto* columns : {&secret, &keep, &useful}) {
    std::ranges::copy_if(*columns, std::back_inserter(counted),
                         [&](const HeldColumn& column) { return has_column(names, column.name); });
  }
  return count_rows(counted).select(names);
}

HeldTable hold_table(const OpenTable& file, const Problem& problem,
                     const std::optional<std::string>& id) {
  // Counting refuses a secret or a kept value that is written in two ways.
  static_cast<void>(Tally(file, union_of({problem.secret, problem.keep})).count_all());
  std::vector<WantedColumn> wanted;
  for (const std::string& name :
       union_of({problem.secret, problem.keep, problem.useful, id ? Columns{*id} : Columns{}})) {
    wanted.push_back({file.find({name}).front(),
                      has_column(problem.useful, name) && !has_rule(problem.coding, name)});
  }
  HeldTable table;
  for (HeldColumn& column : hold_columns(file, wanted)) {
    table.rows = column.rows();
    if (column.name == id) {
      table.id = std::move(column);
      continue;
    }
    code_column(problem.coding, column, table.roles.coding);
    (has_column(problem.secret, column.name) ? table.secret
     : has_column(problem.keep, column.name) ? table.keep
                                             : table.useful)
        .push_back(std::move(column));
  }
  table.roles.secret = problem.secret;
  table.roles.keep = problem.keep;
  table.roles.useful = table.roles.columns = problem.useful;
  table.roles.criterion = canonical(problem.criterion);
  table.secrets = combine(table.secret, table.rows);
  table.kept = combine(table.keep, table.rows);
  table.scales.resize(table.useful.size());
  parallel_for(table.useful.size(), thread_count(file.table().threads), [&](std::size_t number) {
    const HeldColumn& column = table.useful[number];
    const auto coded = table.roles.coding.find(column.name);
    table.scales[number] = scale_of(
        column, problem.coding, coded == table.roles.coding.end() ? Cells() : coded->second.labels);
  });
  return table;
}

}  // namespace leakbound
