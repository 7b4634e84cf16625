#pragma once

#include "design/encoding.h"
#include "leakbound/design.h"
#include "solver/control.h"

namespace leakbound {

/// Throws InputError for an effort or a time limit that makes no sense.
void validate(const DesignOptions& options);

/// design(), for a caller that solves one validated, encoded problem at several bounds.
Design design_encoded(const Counts& counts, const Problem& problem, const Encoding& encoding,
                      Control& control);

}  // namespace leakbound
