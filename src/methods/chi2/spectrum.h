#pragma once

#include <string>
#include <vector>

#include "leakbound/chi2_disclosure.h"
#include "leakbound/error.h"

namespace leakbound::chi2 {

/// A source or an epsilon that the construction does not cover.
struct Unmet {
  /// What it needs, as a phrase.
  std::string assumption;
};

/// Runs `build`, and turns an Unmet into the InputError of the public functions.
template <typename Build>
auto or_input_error(const Build& build) {
  try {
    return build();
  } catch (const Unmet& unmet) {
    throw InputError("the singular-vector construction needs " + unmet.assumption);
  }
}

/// Throws Unmet unless the sizes fit. A caller can ask before it builds the matrices.
void require_sizes(std::size_t secrets, std::size_t useful, std::size_t targets);

/// chi2_spectrum(), for a joint distribution that sums to 1. Throws Unmet.
Chi2Spectrum spectrum_of(const Matrix& joint, const Matrix& target);

/// The largest step along `sign` times `shift` that leaves `prior` a distribution.
double reach(const std::vector<double>& prior, const std::vector<double>& shift, double sign);

}  // namespace leakbound::chi2
