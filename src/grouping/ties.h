#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "model/held_column.h"

namespace leakbound {

/// Divides the columns, by position, into the sets that are permuted as one. Columns are tied when
/// a list in `together` names both, or when each determines the other, as a code and its label do.
/// Nearly unique columns determine each other by chance, so only `together` ties those.
std::vector<std::vector<std::size_t>> tie_columns(std::span<const HeldColumn> columns,
                                                  const std::vector<Columns>& together);

}  // namespace leakbound
