#pragma once

#include "certify/channel.h"
#include "certify/joint.h"
#include "leakbound/mechanism_spec.h"

// Figures for reports, in floating point. No verdict rests on them. T is the joint's target.

namespace leakbound::certify {

/// H(S)
double secret_entropy_bits(const Joint& joint);

/// I(T;Y), which is H(Y) when the useful columns are their own target.
double raw_information_bits(const Joint& joint);

/// I(T;U)
double information_bits(const Joint& joint, const Channel& channel);

/// I(S;U|Y)
double extra_leakage_given_useful_bits(const Joint& joint, const Channel& channel);

/// P(U = Y), for a spec whose output columns are the useful columns.
double unchanged_share(const Joint& joint, const Channel& channel, const MechanismSpec& spec);

}  // namespace leakbound::certify
