#pragma once

#include <map>
#include <string>
#include <utility>

#include "host.h"
#include "leakbound/counts.h"

namespace leakbound::cli {

using Costs = std::map<std::pair<Cells, Cells>, double>;

/// Reads a table with from_COL and to_COL for each useful column, or just from and to when there
/// is one, and cost. A forbidden move gets an infinite cost.
Costs read_costs(Table table, const Columns& useful);

inline Costs read_cost_table(Host& host, const std::string& name, const Columns& useful) {
  return read_costs(host.open_side_table({.path = name}), useful);
}

}  // namespace leakbound::cli
