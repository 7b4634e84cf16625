// Cuts the rows' scores into cells. With its chances of the target and of the secret known, the
// rest of a row is of no use to a mechanism, so rows whose chances are alike can share a cell.
#pragma once

#include <cstddef>
#include <vector>

#include "learning/cross_fit.h"

namespace leakbound {

/// Splits that give at most `most_cells`, none of which has few of the rows.
std::vector<CellSplit> cut_cells(const CrossFit& fit, std::size_t most_cells);

}  // namespace leakbound
