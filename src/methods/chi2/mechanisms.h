#pragma once

#include <array>

#include "methods/chi2/spectrum.h"

// `joint` sums to 1, and `spectrum` is that of `joint` and `target`. Each throws Unmet for an
// epsilon beyond its range.

namespace leakbound::chi2 {

/// Throws InputError unless `channel` is an invertible P(U|U'), 2 by 2.
void validate_reverse_channel(const Matrix& channel);

/// How many times further than U' each output of U lies from the prior: a - b and c - d.
std::array<double, 2> gains_of(const Matrix& reverse_channel);

/// The outputs lie `radius` from the prior, which is `epsilon` or just inside it.
Chi2Mechanism symmetric_mechanism(const Matrix& joint, const Matrix& target,
                                  const Chi2Spectrum& spectrum, double epsilon, double radius);

AdversaryMechanism mechanism_behind(const Matrix& joint, const Matrix& target,
                                    const Chi2Spectrum& spectrum, const Matrix& reverse_channel,
                                    double epsilon, double radius);

}  // namespace leakbound::chi2
