#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "leakbound/counts.h"
#include "leakbound/criterion.h"
#include "leakbound/problem.h"
#include "model/criterion_traits.h"

namespace leakbound {

inline constexpr std::size_t kMostCurvePoints = 1000;

/// The least number of three significant digits that is above `value`, which is positive.
double tidied_up(double value);

/// `points` rising epsilons from 0 to `end`, in as few digits as keep them well apart.
std::vector<double> spaced_epsilons(const Criterion& criterion, double end, std::size_t points);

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
