#pragma once

#include "solver/core/control.h"
#include "solver/dense/lift_set.h"

namespace leakbound {

/// Turns outputs that nearly lie in `set`, and nearly add up to the source's masses, into a mixture
/// that does both. Every input must be in some output.
///
/// An output that is outside takes a little of a few others that lean the opposite way. That keeps
/// it sparse, and does them no harm, since a smaller output has the same posterior. Those that are
/// still outside become one output, diluted with a share of everything. The work is small, and is
/// charged to `budget` but not limited by it.
Mixture brought_inside(const Source& source, const LiftSet& set, Mixture outputs, Budget& budget);

}  // namespace leakbound
