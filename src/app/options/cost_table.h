#pragma once

#include <map>
#include <utility>

#include "leakbound/table.h"

namespace leakbound::app {

using Costs = std::map<std::pair<Cells, Cells>, double>;

/// Reads a table with from_COL and to_COL for each useful column, or just from and to when there
/// is one, and cost. A forbidden move gets an infinite cost.
Costs read_costs(Table table, const Columns& useful);

}  // namespace leakbound::app
