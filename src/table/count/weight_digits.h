#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "table/read/open_table.h"

namespace leakbound {

/// Weights cut into runs of digits, so that an engine with nothing but integers can add them
/// exactly. A row's weight is the sum of its runs, each `digits` times ten to the `exponent`.
struct WeightDigits {
  /// One of each for every run. Rows are counted from zero.
  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> exponents;
  std::vector<std::int64_t> digits;
  /// The first cell that is no weight, if there is one. Rows with such cells have no runs.
  std::optional<std::string> invalid;
};

/// Reads the first column of `file`, which must use one thread.
WeightDigits weight_digits(const OpenTable& file, bool whole_weights_only);

}  // namespace leakbound
