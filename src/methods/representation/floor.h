#pragma once

#include "model/numbered_counts.h"
#include "solver/master/column_generation.h"

namespace leakbound {

/// Brings a search that was not proven optimal up to what the representations give, and at zero
/// leakage its bound down to U2. It does so only with observed access, no target and no cap on
/// outputs.
void improve_by_representation(const Counts& counts, const Problem& problem,
                               const NumberedCounts& numbered, const Regions& regions,
                               Solution& solution, Control& control);

}  // namespace leakbound
