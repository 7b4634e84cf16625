// The options that choose among all the columns of a table, for `release` in groups and `protect`.
#pragma once

#include <optional>
#include <string>

#include "app/options/arguments.h"
#include "leakbound/grouped.h"
#include "table/read/open_table.h"

namespace leakbound::app {

Option drop_option();

/// `problem` is what read_roles_and_bound() gave.
TableTask read_table_task(const Arguments& arguments, const Problem& problem);

/// The name that the table has for a column, which an option may give in another case.
std::string name_in_table(const OpenTable& file, const std::string& name);

/// The task as a valid problem, with every column named as `file` names it and the useful ones in
/// its order. By default those leave out `id`.
Problem settle_task(const OpenTable& file, const TableTask& task,
                    const std::optional<std::string>& id = {});

}  // namespace leakbound::app
