#pragma once

#include <string>

#include "design/accuracy_search.h"
#include "design/encoding.h"
#include "leakbound/problem.h"
#include "solver/assignment/move_costs.h"
#include "solver/control.h"

namespace leakbound {

/// The message for a search that found no mechanism. It tries relaxing each demand in turn, and
/// names those that help.
std::string explain_conflict(const Problem& problem, const Encoding& encoding,
                             const MoveCosts& costs, const AccuracySearch& search, Budget& budget);

}  // namespace leakbound
