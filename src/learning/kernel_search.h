// Kernels with a few outputs that keep the target predictable, and leave room for sampling error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "learning/cell_table.h"
#include "solver/core/control.h"

namespace leakbound {

/// A bound, and the held-out rows of each secret value that will have to show it.
struct TestedBound {
  Criterion criterion;
  double confidence = 0;
  std::vector<std::uint64_t> sizes;

  /// About one standard error of the test, on the scale of epsilon, for one secret value and an
  /// output that has this share of the rows. A pair of values has the sum of theirs.
  [[nodiscard]] double error(std::size_t secret, double share) const;
  /// The part of epsilon that error() is to be compared with.
  [[nodiscard]] double allowance() const;
};

/// From the safest to the boldest. The first reveals nothing about the rows to design on, and each
/// later one leaves fewer standard errors of room. An output means much the same in all of them.
/// They come from a local search.
std::vector<Matrix> bolder_kernels(const CellTable& table, const TestedBound& bound,
                                   std::size_t outputs, Control& control);

}  // namespace leakbound
