#pragma once

#include <filesystem>
#include <map>
#include <utility>

#include "leakbound/counts.h"

namespace leakbound::cli {

/// Reads a CSV file with from_COL and to_COL for each useful column, or just from and to when there
/// is one, and cost. A forbidden move gets an infinite cost.
std::map<std::pair<Cells, Cells>, double> read_cost_table(const std::filesystem::path& path,
                                                          const Columns& useful);

}  // namespace leakbound::cli
