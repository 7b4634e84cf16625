#pragma once

#include "leakbound/design.h"
#include "methods/core/construction.h"
#include "model/numbered_counts.h"
#include "solver/core/control.h"
#include "solver/search/partners.h"

namespace leakbound {

struct Trail;

/// The certified mechanism that keeps the most information. `problem` must be validated, with its
/// criterion canonical and any cap on outputs filled in.
Design design_for_information(const Counts& counts, const Problem& problem,
                              const NumberedCounts& numbered, Control& control, Trail& trail);

/// Numbers each input's useful cells, for splitting pooled classes.
CellCodes cell_codes(const NumberedCounts& numbered);

/// Rounds `mixture` to a kernel, giving up as little as it takes to pass the certificate.
Mechanism certified_mixture(const Counts& counts, const Problem& problem,
                            const NumberedCounts& numbered, Mixture mixture);

/// Builds the problem's published method, and certifies it.
Design design_by_method(const MethodInput& input);

}  // namespace leakbound
