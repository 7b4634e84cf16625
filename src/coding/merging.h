#pragma once

#include "leakbound/coding.h"

namespace leakbound {

/// For the one column of `counts`: the value that stands for each set of lookalikes that `rules`
/// merge. It is a missing marker if the set has one, and otherwise its commonest cell.
Cells merged_values(const Counts& counts, const CodingRules& rules);

}  // namespace leakbound
