#pragma once

#include <cstddef>
#include <random>
#include <string>

#include "leakbound/design.h"
#include "leakbound/matrix.h"
#include "support/sources.h"

namespace leakbound {

/// Example 3.
Matrix symmetric_channel(double theta);
/// Example 4.
Matrix erasure_channel(double theta);
/// S is uniform on n values, P(Y = 0 | s) = s / 2n, and n more values of Y share the rest. Its
/// intervals drift apart, so that a wide one breaks the strong lemma's bound.
Matrix drifting_source(std::size_t n);
/// Y = S1 is uniform on four values, and S2 is its parity.
Matrix parity_source();

/// Whole counts, a quarter of them zero, in which S and Y are dependent and every value occurs.
Matrix random_source(std::size_t secrets, std::size_t useful, std::mt19937_64& random);

/// Observed access to the columns of counts_of().
Problem method_problem(const std::string& method, const std::string& criterion, double epsilon);

/// Counts of S1, S2 and Y, from rows in the order s1 * other_values + s2.
Counts paired_counts(const Matrix& joint, std::size_t other_values);
/// Observed access to those, with priority for S1.
Problem priority_problem(const std::string& method, double epsilon_bits);

inline double leakage_of(const Design& design, const std::string& criterion) {
  return design.mechanism.certificate().disclosure.leakage.at(criterion);
}

/// H(Y|S,U), from the integer kernel of a mechanism with observed access and one useful column.
double undetermined_bits(const Mechanism& mechanism);

}  // namespace leakbound
