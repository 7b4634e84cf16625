// What a grouped release refuses, and what it warns of.
#pragma once

#include <vector>

#include "release/grouped/grouped_release.h"

namespace leakbound {

/// Throws InputError for columns whose small values cluster the secret, unless the options allow
/// them. Then, and for whatever else the table itself gives away, it adds warnings.
void check_held_table(const HeldTable& table, GroupedRelease& made);

/// Adds a warning if a spreadsheet would run one of these cells.
void check_for_formulas(const std::vector<const HeldColumn*>& written, Release& release);

}  // namespace leakbound
