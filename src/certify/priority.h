#pragma once

#include "leakbound/audit.h"

namespace leakbound {

/// Decides I(U;S1) <= I(U;S2) for a valid spec that has a priority and no kept columns. Like any
/// bound of zero, that on the difference holds to kSmallestExactBound bits: exact ties are common,
/// and no rounded logarithm can prove one. Every step rounds against the mechanism.
PriorityLeakage check_priority(const Counts& counts, const MechanismSpec& spec);

}  // namespace leakbound
