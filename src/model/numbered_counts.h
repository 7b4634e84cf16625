#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "leakbound/counts.h"
#include "leakbound/problem.h"
#include "model/source.h"

namespace leakbound {

inline constexpr std::size_t kMostSecretValues = 256;
inline constexpr std::size_t kMostInputs = 1'000'000;

/// A problem's counts as numbers. Values are numbered in byte order, and inputs by useful value
/// and then by secret value.
struct NumberedCounts {
  std::vector<Cells> secret_values;
  std::vector<Cells> useful_values;
  /// For each input, its useful value.
  std::vector<std::uint32_t> useful_of;
  /// For each input, its secret value. Empty with hidden access.
  std::vector<std::uint32_t> secret_of;
  /// How often each useful value occurs.
  std::vector<double> useful_counts;
  Source source;

  [[nodiscard]] bool observed() const { return !secret_of.empty(); }
};

/// Throws InputError for an unknown column, an empty table, or one past the limits above.
NumberedCounts number_counts(const Counts& counts, const Problem& problem);

}  // namespace leakbound
