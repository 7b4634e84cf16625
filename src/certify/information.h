#pragma once

#include <gmpxx.h>

#include "certify/channel.h"
#include "certify/joint.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound::certify {

/// The shortest decimal that reads back as `value`: one tenth for 0.1, which is what a user typed
/// and what a mechanism file shows. `value` must be finite.
mpq_class shortest_decimal(double value);

/// The most that a leakage may be when its bound is stated as `epsilon`.
double limit_of(double epsilon);
/// That limit as the decimal that it names, which is what every verdict is against.
mpq_class exact_limit(double epsilon);

/// a / b to a few units in the last place, however long the integers are. For reports only.
double ratio(const mpz_class& a, const mpz_class& b);

/// The double nearest to a / b. For reports only.
double nearest_ratio(const mpz_class& a, const mpz_class& b);

/// ln(a / b) for positive integers, even when the quotient is beyond a double. For reports only.
double log_ratio(const mpz_class& a, const mpz_class& b);

// Figures for reports, in floating point. No verdict rests on them. T is the joint's target.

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
