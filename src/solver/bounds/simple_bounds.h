#pragma once

#include "solver/column_generation.h"

namespace leakbound {

/// The best of the bounds that need no search, and hold at any size.
Bound simple_bound(const Source& source, const Region& stated);

}  // namespace leakbound
