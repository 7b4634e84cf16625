#pragma once

#include <string_view>

#include "table/csv/sample.h"

// R's write.table starts each row with its name, and gives that column no cell in the header. If
// such a file were read as any other, every column would get the name of the next one. In these
// functions, `rows` begins with the header.

namespace leakbound {

/// The name that the column of row names is given, which is R's own.
inline constexpr std::string_view kRowNamesColumn = "row.names";

/// Whether the rows have one cell more than the header.
bool has_short_header(Sample rows);

/// Whether the header is short, and the rows' first cells could be their names, which all differ.
bool may_have_row_names(Sample rows);

/// Whether the first name in the header can only be that of the rows' first cells: it is `id`, and
/// their second cells are words that recur.
bool starts_with_id_column(Sample rows);

/// Puts kRowNamesColumn before the header's own cells.
void name_the_row_names(SampleRow& header);

}  // namespace leakbound
