#pragma once

#include <cstddef>
#include <vector>

#include "model/held_column.h"
#include "table/read/open_table.h"

namespace leakbound {

struct WantedColumn {
  std::size_t position = 0;
  /// Whether its cells stay as they were written. Otherwise they are read as they are counted.
  bool as_written = false;
};

/// Reads whole columns into memory, in one pass. Throws InputError for a table without rows.
std::vector<HeldColumn> hold_columns(const OpenTable& file,
                                     const std::vector<WantedColumn>& wanted);

/// The same for tidied cells. The columns have the names that they were asked for by.
std::vector<HeldColumn> hold_named(const OpenTable& file, const Columns& names);

}  // namespace leakbound
