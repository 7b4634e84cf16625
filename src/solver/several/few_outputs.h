#pragma once

#include <cstddef>

#include "model/source.h"
#include "solver/core/control.h"
#include "solver/regions/region.h"

namespace leakbound {

/// Merges outputs, at little loss of information, until `cap` are left. That never raises a convex
/// criterion.
Mixture merged_down(const Source& source, Mixture mixture, std::size_t cap);

/// A local search for the mixture of least H(T|U) that has at most `cap` outputs. It starts from
/// `guess`, which may have more. The regions must be of several bounds.
Mixture with_few_outputs(const Source& source, const Regions& regions, Mixture guess,
                         std::size_t cap, Control& control);

}  // namespace leakbound
