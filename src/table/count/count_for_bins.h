// Counting columns that will be binned, in memory that does not grow with their values. Once there
// are many, some cells of a bin are counted as another cell of that bin. So these counts give the
// same bins, categories and warnings as those of count(), and must be used for nothing else.
#pragma once

#include "leakbound/coding.h"
#include "table/count/tally.h"

namespace leakbound {

/// For bins that `rules` will settle on the counts. `tally` must not watch the tuples.
Counts count_for_bins(const OpenTable& file, const Columns& columns, const CodingRules& rules,
                      TallyRules tally = {});

/// For bins that are settled.
Counts count_for_bins(const OpenTable& file, const Columns& columns, const Coding& coding);

}  // namespace leakbound
