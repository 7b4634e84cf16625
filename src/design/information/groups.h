#pragma once

#include "leakbound/mechanism_spec.h"
#include "model/numbered_counts.h"

namespace leakbound {

/// Puts the outputs in the order of their values, and joins those that have the same posterior.
Mixture in_group_order(Mixture mixture, bool join_equal);

/// "g01" for group 0. All the codes of one release have the same width, so they sort in order.
std::string group_code(std::size_t group, std::size_t groups);

/// The spec that releases, for each output, a group code and the values that it can stand for.
MechanismSpec group_spec(const Problem& problem, const NumberedCounts& numbered,
                         const Mixture& mixture);

/// The masses released as each useful value, when every output is replaced by a draw from P(Y|U).
Mixture drawn_values(const NumberedCounts& numbered, const Mixture& mixture);

}  // namespace leakbound
