#pragma once

#include <cstddef>

#include "leakbound/error.h"
#include "leakbound/matrix.h"
#include "methods/core/unmet.h"
#include "model/source.h"

namespace leakbound::l1 {

/// Throws InputError unless `joint` is a distribution, at some scale, with positive marginals.
Source checked_source(const Matrix& joint);

/// Throws InputError unless `value` is finite and not negative.
void check_bound(const char* name, double value);

/// Throws InputError for a cap of no outputs.
std::size_t checked_cap(std::size_t max_outputs);

}  // namespace leakbound::l1
