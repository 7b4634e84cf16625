#pragma once

#include "model/source.h"
#include "solver/core/control.h"
#include "solver/regions/region.h"

namespace leakbound {

/// A feasible mixture to start from, built one output at a time. When the budget runs out, all that
/// remains becomes one output.
Mixture greedy_start(const Source& source, const Regions& regions, Budget& budget);

}  // namespace leakbound
