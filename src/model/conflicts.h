// Which demands cannot be combined, and why, in one table.
#pragma once

#include "leakbound/mechanism_spec.h"
#include "leakbound/problem.h"

namespace leakbound {

/// How a problem is to be solved.
enum class Way { kKernel, kLearned };

/// Throws InputError, with the reason, for two demands that no search meets together.
void refuse_conflicts(const Problem& problem, Way way);

/// The same for two claims that no check can prove together.
void refuse_conflicts(const MechanismSpec& spec);

}  // namespace leakbound
