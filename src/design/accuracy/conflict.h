#pragma once

#include <string>

#include "design/accuracy/accuracy_search.h"
#include "leakbound/problem.h"
#include "model/numbered_counts.h"
#include "solver/assignment/move_costs.h"
#include "solver/core/control.h"

namespace leakbound {

/// The message for a search that found no mechanism. It tries relaxing each demand in turn, and
/// names those that help.
std::string explain_conflict(const Problem& problem, const NumberedCounts& numbered,
                             const MoveCosts& costs, const AccuracySearch& search, Budget& budget);

}  // namespace leakbound
