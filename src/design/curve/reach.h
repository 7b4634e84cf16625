#pragma once

#include <optional>

#include "leakbound/counts.h"
#include "leakbound/problem.h"

namespace leakbound {

/// How far a curve is worth following.
struct Reach {
  double end = 0;
  /// An epsilon at which the useful columns are certified as they stand.
  std::optional<double> raw_epsilon;
  double raw_information_bits = 0;
};

/// For a valid problem whose counts are coded.
Reach reach_of(const Counts& counts, const Problem& problem);

}  // namespace leakbound
