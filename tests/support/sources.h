// Joint distributions as matrices, and problems on the columns that counts_of() gives them.
#pragma once

#include <cstddef>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "leakbound/design.h"
#include "leakbound/matrix.h"

namespace leakbound {

/// Asks `entry(row, column)` for each cell, row by row.
template <typename Entry>
Matrix matrix_from(std::size_t rows, std::size_t columns, const Entry& entry) {
  Matrix matrix(rows, std::vector<double>(columns));
  for (std::size_t s = 0; s < rows; ++s) {
    for (std::size_t y = 0; y < columns; ++y) {
      matrix[s][y] = static_cast<double>(entry(s, y));
    }
  }
  return matrix;
}

/// Whole counts from `least` to `most`, with `diagonal` more on the diagonal.
inline Matrix random_counts(std::mt19937_64& random, std::size_t rows, std::size_t columns,
                            unsigned least = 1, unsigned most = 40, unsigned diagonal = 0) {
  return matrix_from(rows, columns, [&](std::size_t s, std::size_t y) {
    return least + random() % (most - least + 1) + (s == y ? diagonal : 0);
  });
}

/// Positive counts, spread so widely that hardly any columns are dependent.
inline Matrix random_joint(std::size_t secrets, std::size_t useful, std::mt19937_64& random) {
  return matrix_from(secrets, useful, [&](std::size_t /*s*/, std::size_t /*y*/) {
    return (1 + random() % 97) * (1 + random() % 89);
  });
}

inline Problem problem_for(std::string method, Criterion criterion, Columns target = {},
                           Access access = Access::kHidden) {
  return {.secret = {"S"},
          .useful = {"Y"},
          .criterion = std::move(criterion),
          .access = access,
          .target = std::move(target),
          .method = std::move(method)};
}

inline double kept_bits(const Design& design) {
  return design.mechanism.certificate().information_bits;
}

}  // namespace leakbound
