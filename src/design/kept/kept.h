#pragma once

#include "leakbound/design.h"
#include "solver/core/control.h"

namespace leakbound {

struct Trail;

/// Designs within each combination of the kept cells, and joins the parts into one mechanism.
Design design_within_kept(const Counts& counts, const Problem& problem, Control& control,
                          Trail* trail);

}  // namespace leakbound
