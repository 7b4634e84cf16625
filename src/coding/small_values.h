#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "base/message.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// Labels spell out real values, so a value that fewer rows than this hold exposes those rows.
inline constexpr std::uint64_t kFewestSafeRows = 5;
/// A release is refused when such values cover more than this share of the rows.
inline constexpr double kMostExposedShare = 0.05;

/// The tuples of kept and useful cells that too few rows hold.
struct SmallValues {
  std::size_t values = 0;
  double share_of_rows = 0;
  /// How many they are and what to do about them, without a final stop. Empty when there are none.
  Message description;
};

/// `counts` must be coded, and have the kept and useful columns.
SmallValues find_small_values(const Counts& counts, const MechanismSpec& spec);

}  // namespace leakbound
