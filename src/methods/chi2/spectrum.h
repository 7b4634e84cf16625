#pragma once

#include <vector>

#include "leakbound/chi2_disclosure.h"
#include "methods/core/unmet.h"

namespace leakbound::chi2 {

/// Throws Unmet unless the sizes fit. A caller can ask before it builds the matrices.
void require_sizes(std::size_t secrets, std::size_t useful, std::size_t targets);

/// chi2_spectrum(), for a joint distribution that sums to 1. Throws Unmet.
Chi2Spectrum spectrum_of(const Matrix& joint, const Matrix& target);

/// The largest step along `sign` times `shift` that leaves `prior` a distribution.
double reach(const std::vector<double>& prior, const std::vector<double>& shift, double sign);

}  // namespace leakbound::chi2
