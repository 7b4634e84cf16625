#pragma once

#include "solver/core/pricer.h"
#include "solver/priority/parts.h"

// A tie is a posterior that says nothing about S1 beyond what it says about S2. Ties form a linear
// space, which a smooth search can approach but hardly move along. Both functions add to `work`.

namespace leakbound {

/// A tie near this posterior, on some of the same inputs. Empty when there is none.
Sparse nearest_tie(const PrioritySource& source, Sparse posterior, double& work);

/// Lowers the reduced cost of a tie by steps that keep it one.
Sparse descended_tie(const PrioritySource& source, const Region& region, const Prices& prices,
                     Sparse tie, double& work);

}  // namespace leakbound
