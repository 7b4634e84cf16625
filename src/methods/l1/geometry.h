#pragma once

#include "info/source.h"
#include "leakbound/l1_tradeoff.h"

namespace leakbound::l1 {

/// Throws Unmet unless the source has at least one basis.
L1Geometry geometry_of(const Source& source);

/// The ways to choose `k` of `n`. It may be infinite.
double combinations(double n, double k);

}  // namespace leakbound::l1
