#pragma once

#include <vector>

#include "leakbound/mechanism_spec.h"
#include "model/numbered_counts.h"

namespace leakbound {

/// The spec whose output u has the masses mixture[u] and releases the cells outputs[u]. Each
/// input's shares are rounded to integer weights. Every input must have mass in some output.
MechanismSpec rounded_spec(const Problem& problem, const NumberedCounts& numbered,
                           const Mixture& mixture, Columns columns, std::vector<Cells> outputs);

/// The spec whose outputs are only numbered, for a check or a measurement that needs no labels.
MechanismSpec unlabelled_spec(const Problem& problem, const NumberedCounts& numbered,
                              const Mixture& mixture);

/// The spec that releases real values: mixture[v] holds the masses released as useful value v, and
/// is empty when v is never released.
MechanismSpec value_spec(const Problem& problem, const NumberedCounts& numbered,
                         const Mixture& mixture);

}  // namespace leakbound
