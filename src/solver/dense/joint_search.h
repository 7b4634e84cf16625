#pragma once

#include <cstddef>

#include "model/source.h"
#include "solver/core/control.h"
#include "solver/regions/region.h"

namespace leakbound {

/// The work of one step of search_jointly().
double joint_step_work(const Source& source, std::size_t outputs);

/// A local search that moves all of a fixed number of outputs at once, for a polytope region that
/// is not a point and a source without a target. Its unknowns are the masses P(x, u). It takes
/// exponentiated gradient steps on I(X;U), with an augmented Lagrangian for each output's distance
/// from the region, and after each step it rescales every input's masses to add up to P(x).
///
/// The number of steps is set at the outset to use up `budget`. The mixture lies in the region
/// even after a stop, and has at most `outputs` outputs. It is empty if the arithmetic overflowed.
Mixture search_jointly(const Source& source, const Region& region, std::size_t outputs,
                       Budget& budget);

}  // namespace leakbound
