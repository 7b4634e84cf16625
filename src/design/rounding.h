#pragma once

#include <vector>

#include "design/encoding.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// The spec whose output u has the masses mixture[u] and releases the cells outputs[u]. Each
/// input's shares are rounded to integer weights. Every input must have mass in some output.
MechanismSpec rounded_spec(const Problem& problem, const Encoding& encoding, const Mixture& mixture,
                           Columns columns, std::vector<Cells> outputs);

/// The spec that releases real values: mixture[v] holds the masses released as useful value v, and
/// is empty when v is never released.
MechanismSpec value_spec(const Problem& problem, const Encoding& encoding, const Mixture& mixture);

}  // namespace leakbound
