#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/message.h"
#include "leakbound/coding.h"
#include "leakbound/mechanism_spec.h"

// What a user should be told about the columns.

namespace leakbound {

/// A column of numbers or dates with more values than this is better off in bins.
inline constexpr std::size_t kMostUnbinnedValues = 50;

/// The flags that would bin `column`, if it holds many numbers or dates. `counts` must be coded.
std::optional<Message> suggest_bins(const Counts& counts, const std::string& column);

/// A sentence for each secret column that is protected only as binned or as pooled.
std::vector<Message> coded_secret_limits(const Coding& coding, const Columns& secret);

/// "an empty cell or 'NA'"
std::string describe_markers(Cells markers);

/// A sentence for each column in which cells were taken as missing. `counts` must not be coded.
std::vector<Message> describe_missing(const Counts& counts, const Coding& coding);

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
