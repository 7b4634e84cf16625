#pragma once

#include <cstddef>
#include <cstdint>

#include "leakbound/error.h"
#include "leakbound/l1_tradeoff.h"
#include "leakbound/matrix.h"
#include "methods/core/construction.h"
#include "model/source.h"

namespace leakbound::l1 {

/// Throws InputError unless `joint` is a distribution, at some scale, with positive marginals.
Source checked_source(const Matrix& joint);

/// Throws InputError unless `value` is finite and not negative.
void check_bound(const char* name, double value);

/// Throws InputError for a cap of no outputs.
std::size_t checked_cap(std::size_t max_outputs);

/// Throws Unmet unless the source has at least one basis, and as soon as it has too many.
L1Geometry geometry_of(const Source& source, std::size_t most_bases = SIZE_MAX);

/// The ways to choose `k` of `n`. It may be infinite.
double combinations(double n, double k);

}  // namespace leakbound::l1
