#pragma once

#include <cstddef>
#include <optional>

#include "leakbound/representation.h"
#include "leakbound/tradeoff.h"
#include "methods/representation/joint.h"

// The closed forms of the trade-off paper. They do not check the range of epsilon.

namespace leakbound::representation {

/// Whether the lemmas cover this leakage: zero, or below I(S;Y).
bool is_in_range(const Joint& joint, double epsilon_bits);
/// Throw InputError unless epsilon is a number from 0 up, or is in that range.
void require_epsilon(double epsilon);
void require_in_range(const Joint& joint, double epsilon_bits);

/// The share of rows in which a variable of this entropy can be published for this leakage.
double share_for(double epsilon_bits, double entropy_bits);
/// The I(S;U) under which Pinsker's inequality keeps "weighted-l1" within epsilon.
double weighted_leakage_bits(double epsilon);

ZeroLeakageBounds zero_leakage_formulas(const Joint& joint);
std::optional<InformationRange> bracket_formula(const Entropies& e, double least_excess_bits);
TradeoffBounds tradeoff_formulas(const Entropies& e, double epsilon_bits, double g0_bits);
RepresentationBounds representation_formulas(const Joint& joint, double epsilon_bits);
WeightedLowerBounds weighted_formulas(const Joint& joint, double epsilon);
/// Theorem 8 as printed, where `other` is about S2 alone. It is false past H(S2).
PriorityBounds printed_priority_formulas(const Entropies& e, const Entropies& other,
                                         double epsilon_bits);
PriorityBounds priority_formulas(const Joint& joint, const Parts& other, double epsilon_bits);

CommonInformation common_part(const Joint& joint);
bool is_independent(const Joint& joint);

}  // namespace leakbound::representation
