#pragma once

#include <cstddef>

#include "design/core/finish.h"
#include "solver/assignment/move_costs.h"

namespace leakbound {

/// The most pairs of an input and a useful value, and of a secret and a useful value. When one
/// column's changes are counted, values with the same P(S|y) count as one.
inline constexpr std::size_t kMostAccuracyMoves = 400'000'000;
inline constexpr std::size_t kMostAccuracyLifts = 200'000;

/// Searches for the mechanism of least loss among those that release real values.
///
/// Throws InputError when the loss does not fit the table or the table is too large, and
/// ConflictingDemands, which says what to relax, when no mechanism meets them all.
Finding find_most_accurate(const Plan& plan);

/// Gives each input its cheapest move.
Mixture cheapest_mixture(const NumberedCounts& numbered, const MoveCosts& costs);

/// The least loss when nothing is asked of privacy and there is no cap on outputs.
double least_possible_loss(const Problem& problem, const NumberedCounts& numbered);

}  // namespace leakbound
