// Whether the order of the rows of a table in memory says anything about them.
#pragma once

#include "release/grouped/held_table.h"

namespace leakbound {

/// The secret and useful columns that the order follows, by the same test as any other release.
Columns columns_followed(const HeldTable& table);

/// Whether a row's position says so much about its secret that the table is as good as sorted by
/// it.
bool is_sorted_by_secret(const HeldTable& table);

}  // namespace leakbound
