#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "leakbound/problem.h"
#include "leakbound/tradeoff.h"
#include "model/numbered_counts.h"
#include "model/source.h"

namespace leakbound::representation {

/// P(S,Y) without its zeros, so that it suits a table of any width. A value may have no mass.
struct Joint {
  /// For each useful value, the weights of its secrets at the caller's scale. Whole counts stay
  /// whole, so that equal ratios stay equal and the solver can pool them.
  std::vector<Sparse> columns;
  double total = 0;
  /// P(y|s), for each s.
  std::vector<Sparse> rows;
  std::vector<double> secret_prior;
  std::vector<double> useful_prior;
  /// The secret values that have mass.
  std::vector<std::uint32_t> secrets;
  std::size_t useful_values = 0;  ///< How many have mass.
  std::size_t cells = 0;
  Entropies entropies;
};

/// Throws InputError unless `matrix` is a joint distribution at some scale.
Joint joint_from(const Matrix& matrix);
/// Numbers the values as `numbered` does.
Joint joint_from(const Counts& counts, const Problem& problem, const NumberedCounts& numbered);

struct Cell {
  std::uint32_t secret;
  std::uint32_t useful;
};

/// The pairs that have mass, in the order of NumberedCounts' inputs with observed access.
std::vector<Cell> cells_of(const Joint& joint);

/// The source for keeping Y. Its secrets are `joint.secrets`, and with observed access its inputs
/// are cells_of(joint).
Source source_of(const Joint& joint, Access access);

/// For each secret value, a number for the part of it that a mechanism may publish.
using Parts = std::vector<std::uint32_t>;

Parts whole_secret(const Joint& joint);
/// S2, when row s1 * other_values + s2 is the pair (s1, s2).
Parts other_part(const Joint& joint, std::size_t other_values);
/// The secret columns that do not have priority.
Parts other_part(const Problem& problem, const NumberedCounts& numbered);
/// The joint distribution of that part and Y.
Joint joint_of_part(const Joint& joint, const Parts& parts);

/// The entropy of masses that sum to 1.
double entropy_bits(const std::vector<double>& masses);
double binary_entropy_bits(double p);

}  // namespace leakbound::representation
