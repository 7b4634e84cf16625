#pragma once

#include <vector>

#include "leakbound/chi2_disclosure.h"
#include "leakbound/matrix.h"
#include "methods/core/construction.h"
#include "model/source.h"

namespace leakbound::chi2 {

/// matrix = Σ values[i] · left[i] · right[i]ᵀ, with the largest value first.
struct Svd {
  std::vector<double> values;
  Matrix left;
  Matrix right;
};

Svd svd_of(const Matrix& matrix);

/// The values alone, which takes less time.
std::vector<double> singular_values_of(const Matrix& matrix);

/// A source with hidden access, as the paper's matrices.
struct SquareSource {
  /// Throws Unmet.
  explicit SquareSource(const Source& source);

  Matrix joint;
  Matrix target;
  Chi2Spectrum spectrum;
};

/// P(T|Y), or nothing when Y is its own target.
Matrix target_channel_of(const Source& source);

/// Throws Unmet unless the sizes fit. A caller can ask before it builds the matrices.
void require_sizes(std::size_t secrets, std::size_t useful, std::size_t targets);

/// chi2_spectrum(), for a joint distribution that sums to 1. Throws Unmet.
Chi2Spectrum spectrum_of(const Matrix& joint, const Matrix& target);

/// The largest step along `sign` times `shift` that leaves `prior` a distribution.
double reach(const std::vector<double>& prior, const std::vector<double>& shift, double sign);

}  // namespace leakbound::chi2
