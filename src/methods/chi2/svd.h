#pragma once

#include <vector>

#include "leakbound/matrix.h"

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

}  // namespace leakbound::chi2
