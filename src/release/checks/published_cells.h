// Checks on the text that a release has written.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "release/draw/ledger.h"

namespace leakbound {

/// Whether a spreadsheet that opens a CSV file would take the cell for a formula, and run it.
bool runs_as_formula(std::string_view cell);

/// The first such cell among the names of the columns and the lines that were drawn.
std::optional<std::string> find_formula(const Columns& header, const Routes& routes,
                                        const Drawn& drawn);

/// Sets the counts of unique and republished records in `release`, and whether it has the true
/// counts. `table` is coded.
void compare_with_table(const Counts& table, const Routes& routes, const Drawn& drawn,
                        Release& release);

}  // namespace leakbound
