#pragma once

#include "solver/master/column_generation.h"

namespace leakbound {

/// The optimum in closed form, for a source with map structure, a two-valued secret and a
/// per-output region.
Solution solve_two_observed_secrets(const Source& source, const Regions& regions);

}  // namespace leakbound
