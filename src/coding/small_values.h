// What to tell a user about values that few rows hold, and when they stop a release.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/message.h"
#include "coding/exposed_people.h"

namespace leakbound {

/// Labels spell out real values, so a value that fewer rows than this hold shows that those people
/// are in the table.
inline constexpr std::uint64_t kFewestSafeRows = 5;

struct SmallValues {
  /// The tuples of kept and useful cells that fewer than kFewestSafeRows hold, and their share.
  std::size_t rare_values = 0;
  double share_of_rows = 0;
  std::optional<ExposedPeople> exposed{};
  /// Whether either count is too high for a release.
  bool stop_a_release = false;
  /// What is wrong and what to do about it, without a final stop. Absent when a summary's count of
  /// the exposed people says enough.
  std::optional<Message> warning{};
};

/// `counts` are the design's, and `batch` any other table that the mechanism is applied to. Both
/// are coded. People are exposed by the design alone, but a value is rare only if it is so in both
/// tables: the labels of a small batch describe the design's table, and a design may have been made
/// on a small sample of a large batch.
SmallValues find_small_values(const Counts& counts, const MechanismSpec& spec,
                              const Counts* batch = nullptr);

/// A subject for "are exposed", such as "90 of the design's 2,964 people (3.1%)". It also names the
/// secret value that is hit hardest, where that is much worse.
std::string describe_exposed(const ExposedPeople& people);

}  // namespace leakbound
