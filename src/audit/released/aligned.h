#pragma once

#include "leakbound/table.h"

namespace leakbound {

/// Counts the `columns` of each row of `table` beside the `released_columns` of the row in the same
/// place of `released`, which get names that are not taken. Memory does not grow with the rows.
/// Throws InputError when the numbers of rows differ, and beyond kMostAlignedCells.
Counts count_aligned(const Table& table, const Columns& columns, const Table& released,
                     const Columns& released_columns);

}  // namespace leakbound
