// From what the blocks say of one value to its frequency and interval.
#pragma once

#include <algorithm>

#include "audit/block.h"
#include "leakbound/estimate.h"

namespace leakbound {

/// What the blocks say of one value, in rows.
struct ValueTotal {
  double rows = 0;
  /// The parts with a linear estimate: as fitted, as that estimate has them, and beyond doubt.
  double linear_fitted = 0;
  LinearEstimate linear;
  Limits linear_sure{0, 0};
  /// The other parts.
  bool identified = true;
  Limits range{0, 0};
  Limits interval{0, 0};
};

inline void add_to(Limits& total, const Limits& part) {
  total.lower += part.lower;
  total.upper += part.upper;
}

inline double within(double value, const Limits& limits) {
  return std::clamp(value, limits.lower, limits.upper);
}

/// `rows` is the number released, and `risk` the chance that the interval may miss.
Frequency frequency_of(const Cells& value, const ValueTotal& total, double rows, double risk);

}  // namespace leakbound
