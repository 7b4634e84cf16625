#pragma once

#include "design/core/finish.h"
#include "design/several/candidates.h"

namespace leakbound {

/// Searches for the least loss under several bounds, and offers what it finds to `candidates`.
/// Returns a lower bound on that loss.
double search_values_under_several(const Plan& plan, const MoveCosts& costs,
                                   Candidates& candidates);

/// As find_most_accurate(), for a problem that needs several regions.
Finding find_accurate_under_several(const Plan& plan);

}  // namespace leakbound
