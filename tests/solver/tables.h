#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>

#include "leakbound/design.h"

namespace leakbound {

/// Counts of the columns s, y and t.
struct TableShape {
  std::size_t secrets = 2;
  std::size_t useful = 4;
  std::size_t targets = 2;
  /// Counts range from 1 to about this, evenly in their logarithm.
  double largest_count = 100;
  /// Adds empty cells, repeated and nearly repeated columns, and columns equal to the prior.
  bool degenerate = false;
};

Counts random_table(const TableShape& shape, std::mt19937_64& random);

/// Rows are secret values and columns useful values.
Counts table_of(const std::vector<std::vector<std::uint64_t>>& counts);

Problem problem_of(const std::string& criterion, double epsilon, Access access = Access::kHidden,
                   bool with_target = false);

inline double bits(const Design& design) { return design.mechanism.certificate().information_bits; }

}  // namespace leakbound
