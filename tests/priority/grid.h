#pragma once

#include "leakbound/design.h"

namespace leakbound {

/// The most that a mechanism can keep when each posterior over what it reads is a multiple of
/// 1 / `steps`, in bits. The secret is ("a", "b") with priority "a", and the useful column is "y".
double best_on_grid(const Counts& counts, const Problem& problem, int steps);

}  // namespace leakbound
