#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "table/csv/csv_row.h"

namespace leakbound {

/// Two stray quotes in one column are valid CSV: they make one cell of all the rows between them.
/// This finds a quoted cell of `row` that looks like that, and returns it as a fault of the kind
/// kRowsInCell. The sign is that its lines would be rows of `width` cells if the quotes were plain
/// text, and that they do not read as prose.
std::optional<ParsedRow> find_rows_in_cell(std::string_view text, std::span<const CellSpan> row,
                                           char separator, std::size_t width);

}  // namespace leakbound
