// A ladder is a list of kernels from the safest to the boldest, which is fixed before any held-out
// row's cell is seen. The test climbs it, and stops at the first kernel that fails.
#pragma once

#include <cstddef>
#include <vector>

#include "learning/kernel_search.h"

namespace leakbound {

struct Ladder {
  /// The first has one output. Every chance is a multiple of 2^-52, and each row sums to 1.
  std::vector<Matrix> rungs{};
  /// How many of the first are blends with a constant output, which keep little.
  std::size_t blends = 1;
  /// From simulated tests: the bits that the last rung to pass keeps on average, and the rung that
  /// keeps nearest to that.
  double expected_bits = 0;
  std::size_t typical = 0;
};

/// The ladder whose number of outputs, up to `most_outputs`, is expected to keep the most.
Ladder best_ladder(const CellTable& table, const TestedBound& bound, std::size_t most_outputs,
                   Control& control);

/// The last rung that passes before any fails. `rows` are those of each cohort in each cell.
std::size_t climb(const Ladder& ladder, const CellTable& table, const GivenTest& test,
                  const Matrix& rows);

}  // namespace leakbound
