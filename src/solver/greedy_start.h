#pragma once

#include "criteria/region.h"
#include "info/source.h"
#include "solver/control.h"

namespace leakbound {

/// A feasible mixture to start from, whose outputs are independent of the secret. When the budget
/// runs out, all that remains becomes one output.
Mixture greedy_start(const Source& source, const Regions& regions, Budget& budget);

}  // namespace leakbound
