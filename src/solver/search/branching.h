#pragma once

#include "solver/master/column_generation.h"

namespace leakbound {

struct Branching {
  double uncertainty = 0;  ///< A valid lower bound on H(T|U).
  Mixture hints;           ///< Posteriors of negative reduced cost met on the way.
};

/// Bounds the optimum from any prices, by branch and bound on the pricing problem. The more work it
/// is allowed, the less it must lower the prices; at optimal prices it closes the gap in the end.
/// With `try_to_close` it first aims straight for that, which suits small problems.
Branching bound_by_branching(const Source& source, const Region& stated, const Prices& prices,
                             bool try_to_close, Budget& budget);

}  // namespace leakbound
