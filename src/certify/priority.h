#pragma once

#include "leakbound/audit.h"

namespace leakbound {

/// Decides I(U;S1) <= I(U;S2) for a valid spec that has a priority and no kept columns.
PriorityLeakage check_priority(const Counts& counts, const MechanismSpec& spec);

}  // namespace leakbound
