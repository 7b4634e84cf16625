#pragma once

#include "leakbound/design.h"
#include "model/numbered_counts.h"
#include "solver/core/control.h"

namespace leakbound {

struct Trail;

/// Throws InputError when survey weights or a confidence cannot go with the rest of `problem`.
void validate_population(const Problem& problem);

/// The optimal method with survey weights, a confidence or both. `problem` has no kept columns.
Design design_for_population(const Counts& counts, const Problem& problem,
                             const NumberedCounts& numbered, Control& control, Trail& trail);

}  // namespace leakbound
