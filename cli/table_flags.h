#pragma once

#include "command.h"
#include "leakbound/table.h"

namespace leakbound::cli {

FlagGroup table_flags();

Table read_table_flags(const Arguments& arguments);

/// `others`, and before them what suggests that the table is being misread.
std::vector<std::string> table_warnings(const Table& table, std::vector<std::string> others = {});

}  // namespace leakbound::cli
