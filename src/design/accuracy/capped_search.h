#pragma once

#include <cstddef>

#include "design/accuracy/certifier.h"
#include "leakbound/criterion.h"
#include "model/source.h"
#include "solver/assignment/move_costs.h"
#include "solver/core/control.h"

namespace leakbound {

/// Searches among the mechanisms that release at most `cap` of the useful values, and offers what
/// it finds to `certifier`. Returns a lower bound on their loss, infinite if there is none.
double search_capped(const Source& source, const MoveCosts& costs, const Criterion& criterion,
                     std::size_t cap, Certifier& certifier, Budget& budget);

}  // namespace leakbound
