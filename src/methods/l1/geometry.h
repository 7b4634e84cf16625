#pragma once

#include <cstddef>
#include <cstdint>

#include "leakbound/l1_tradeoff.h"
#include "model/source.h"

namespace leakbound::l1 {

/// Throws Unmet unless the source has at least one basis, and as soon as it has too many.
L1Geometry geometry_of(const Source& source, std::size_t most_bases = SIZE_MAX);

/// The ways to choose `k` of `n`. It may be infinite.
double combinations(double n, double k);

}  // namespace leakbound::l1
