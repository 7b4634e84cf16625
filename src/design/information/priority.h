#pragma once

#include "leakbound/design.h"
#include "model/numbered_counts.h"
#include "solver/core/control.h"

namespace leakbound {

struct Trail;

/// The optimal method for a prioritised secret.
Design design_with_priority(const Counts& counts, const Problem& problem,
                            const NumberedCounts& numbered, Control& control, Trail& trail);

}  // namespace leakbound
