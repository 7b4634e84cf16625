#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/options/arguments.h"
#include "leakbound/table.h"

namespace leakbound::app {

/// The options that say how a table is read. The first, "TABLE", names it.
OptionGroup table_options();
/// The same and "matrix", for a command that needs only counts.
OptionGroup table_or_matrix_options();
/// The names of those that mean nothing without a table.
std::vector<std::string> options_about_the_file();

/// `name` is the positional argument that names the table.
Table read_table(const Arguments& arguments, const std::string& name = "TABLE");
/// A table with no path, for a command that was given none. It has only its threads.
Table read_absent_table(const Arguments& arguments);
/// With a matrix, which is stored in `matrix`, the table has only its threads.
Table read_table_or_matrix(const Arguments& arguments,
                           std::optional<std::filesystem::path>& matrix);

/// With a matrix, the secret is S and the useful column is Y unless the options name them.
Arguments with_matrix_names(Arguments arguments);

char read_separator(const Given& given);
char read_decimal_mark(const Given& given);

}  // namespace leakbound::app
