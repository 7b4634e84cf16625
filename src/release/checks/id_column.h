#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "table/read/pass.h"

namespace leakbound {

/// Splits the ids off rows whose last wanted cell, of `width`, is the id. The rows returned have
/// the other cells, which `others` holds. Throws InputError for an id that is empty or no text.
Rows take_ids(const OpenTable& file, const Rows& rows, std::size_t width, std::size_t id_position,
              std::vector<std::string>& ids, std::vector<CellSpan>& others);

/// Adds to the table's findings if an id is a whole number that is not written as an integer, such
/// as 7.0 or 1e+05. A key draws from the text of an id, so such a person is drawn again when a
/// program changes the type of the column. Safe to call from several threads.
void notice_decimal_ids(const OpenTable& file, const std::vector<std::string>& ids);

}  // namespace leakbound
