#pragma once

#include "command.h"
#include "leakbound/table.h"

namespace leakbound::cli {

FlagGroup table_flags();

Table read_table_flags(const Arguments& arguments);

}  // namespace leakbound::cli
