#pragma once

#include "solver/core/pricer.h"

namespace leakbound {

/// Where a search ended, for the search at a looser bound to go on from.
struct Footing {
  /// The inputs searched. The rest is in terms of restricted(source, part).
  Sparse part;
  Mixture mixture;
  Mixture basis;
  Prices prices;
};

/// Each posterior of the basis, moved out to the edge of a larger region on the inputs that it has.
Mixture moved_basis(const Source& source, const Regions& regions, const Footing& footing,
                    Budget& budget);

}  // namespace leakbound
