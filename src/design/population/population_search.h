#pragma once

#include <vector>

#include "design/core/plan.h"
#include "solver/assignment/move_costs.h"

namespace leakbound::population {

/// A mixture that meets the bounds in every population that the confidence leaves possible, as far
/// as floating point can tell. With costs, output v is useful value v, and forbidden moves are used
/// only when the search found no way around them. Any cap on outputs is ignored.
Mixture search(const Plan& plan, const MoveCosts* costs);

}  // namespace leakbound::population
