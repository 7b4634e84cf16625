#pragma once

#include <string>

#include "leakbound/design.h"
#include "leakbound/matrix.h"
#include "support/sources.h"

namespace leakbound {

/// The two examples of section IV-B.
inline Matrix first_example() {
  return {{0.693, 0.027, 0.108, 0.072}, {0.006, 0.085, 0.004, 0.005}};
}
inline Matrix second_example() {
  return {{0.350, 0.025, 0.085, 0.040}, {0.025, 0.425, 0.035, 0.015}};
}

/// Its columns are the six permutations of 1, 2, 3, so opposite pairs reveal nothing.
inline Matrix permutations() {
  return {{1, 1, 2, 2, 3, 3}, {2, 3, 1, 3, 1, 2}, {3, 2, 3, 1, 2, 1}};
}

inline Problem problem_of(const std::string& criterion, double epsilon,
                          const std::string& method = "optimal", Access access = Access::kHidden) {
  return problem_for(method, {criterion, epsilon}, {}, access);
}

inline double kept_bits(const Matrix& joint, const Problem& problem, double effort = 1) {
  return kept_bits(design(counts_of(joint), problem, {.effort = effort, .threads = 1}));
}

}  // namespace leakbound
