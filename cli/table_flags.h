#pragma once

#include "command.h"
#include "json_object.h"
#include "leakbound/table.h"

namespace leakbound::cli {

FlagGroup table_flags();

/// Zero when the flag is absent.
unsigned read_threads(const Arguments& arguments);

/// Each gives nothing when `flag` is absent.
std::optional<char> read_separator(const Arguments& arguments, const std::string& flag);
std::optional<char> read_decimal_mark(const Arguments& arguments, const std::string& flag);

Table read_table_flags(const Arguments& arguments);

/// `others`, and before them what suggests that the table is being misread. It opens the table, and
/// so can fail: ask before any output is committed.
std::vector<std::string> table_warnings(const Table& table, std::vector<std::string> others = {});

/// Notes what was detected in each table that the host opened. Adds that to `json`, and the doubts
/// about those tables to `warnings`.
void report_tables_read(const Host& host, JsonObject& json, std::vector<std::string>& warnings);

}  // namespace leakbound::cli
