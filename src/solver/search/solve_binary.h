#pragma once

#include "solver/master/column_generation.h"

namespace leakbound {

/// Solves for a two-valued secret, when the input itself is the target. Many inputs are solved as
/// fewer clusters, made finer until the bound, which is always proven on the inputs, meets the
/// answer.
Solution solve_binary(const Source& source, const Regions& regions, Budget& budget);

}  // namespace leakbound
