// What a grouped release publishes in place of the useful columns.
#pragma once

#include <cstddef>
#include <vector>

#include "release/grouped/held_table.h"
#include "store/random.h"

namespace leakbound {

/// Permutes each set of columns in `ties` within each group, uniformly and independently. A row's
/// own cell is as likely as any other: to prefer it or to avoid it would break the bound. It uses
/// the streams of `key` from number 1 on.
std::vector<HeldColumn> permute_within(const RowSets& groups,
                                       const std::vector<HeldColumn>& columns,
                                       const std::vector<std::vector<std::size_t>>& ties,
                                       const RandomKey& key, unsigned threads);

/// Gives each row its group's range, such as "[22, 31]", or its set, such as "Clerk|Porter".
std::vector<HeldColumn> ranges_within(const RowSets& groups, const HeldTable& table);

}  // namespace leakbound
