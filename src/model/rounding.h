#pragma once

#include <vector>

#include "leakbound/mechanism_spec.h"
#include "model/numbered_counts.h"

namespace leakbound {

/// A spec with the columns and the claims of `problem`, and no kernel yet.
MechanismSpec roles_of(const Problem& problem);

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

/// The way back: the masses that the integer weights of `spec` stand for. Its kernel must have one
/// row for each input, in order. With `by_value` the result is indexed as value_spec() takes it.
Mixture rounded_mixture(const MechanismSpec& spec, const NumberedCounts& numbered, bool by_value);

}  // namespace leakbound
