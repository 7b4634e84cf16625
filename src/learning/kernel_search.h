// Kernels with a few outputs that keep the target predictable, and leave room for sampling error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "learning/cell_table.h"
#include "solver/core/control.h"

namespace leakbound {

/// A bound, and the held-out rows of each cohort that will have to show it.
struct TestedBound {
  Criterion criterion;
  double confidence = 0;
  std::vector<std::uint64_t> sizes;
  /// For each cohort, the number of its given value. They do not fall.
  std::vector<std::size_t> strata;

  [[nodiscard]] GivenTest test() const { return {sizes, strata, criterion, confidence}; }
  /// The first cohort that shares this one's given value, and one past the last.
  [[nodiscard]] std::pair<std::size_t, std::size_t> stratum_of(std::size_t cohort) const;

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
