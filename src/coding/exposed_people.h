// Who is exposed by the design itself, whatever its bound.
//
// A mechanism is computed from the table's secrets, and a release shows its shape: which values
// share a label, and which shrink or move. A release is therefore treated as publishing the
// design's counts of the secret by each value, under the rules that statistical offices apply to
// such a table. Passing those rules proves nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// Everyone is exposed whose value fewer rows than this hold.
inline constexpr std::uint64_t kFewestHolders = 10;
/// So is someone whose value fewer rows than this hold, if 80% of them share that person's secret
/// and most of the table does not.
inline constexpr std::uint64_t kFewestAlikeHolders = 30;

/// How many of some people are exposed.
struct ExposedShare {
  std::uint64_t exposed = 0;
  std::uint64_t people = 0;
  /// Which secret they have, such as "with 'pos' in 'status'". Empty for the whole table.
  std::string who{};
};

struct ExposedPeople {
  ExposedShare all{};
  /// The secret value of whose people the greatest share is exposed, among those with enough people
  /// to stop a release, and among the rarer ones.
  ExposedShare worst_common{};
  ExposedShare worst_rare{};
  /// Whether some are exposed only because the holders of their value are alike.
  bool some_are_alike = false;
  /// Whether the people are those of a released table, because the design's weights count none.
  bool are_of_batch = false;

  /// Over 2% of the table, or over 10% of a secret value that 50 or more rows hold.
  [[nodiscard]] bool are_too_many() const;
};

/// `design` has the design's counts, coded. A value is a tuple of the kept and useful cells. Gives
/// nothing without a secret, or when the counts are not whole numbers, since they then count no
/// people. A spec without a kernel stands for any design that changes the values.
///
/// Fractional weights may have been put on the very people of a coded `batch` that the mechanism
/// is applied to. So the batch is judged in their place, if it has the secret.
std::optional<ExposedPeople> find_exposed_people(const Counts& design, const MechanismSpec& spec,
                                                 const Counts* batch = nullptr);

/// A value of any size all but names a secret that most of the table lacks, when 95% of its holders
/// share that secret, or when half do and that is four times the table's share. This gives the
/// secret value with the greatest share of its people in such values, if they are over 10% of 50 or
/// more. It stops no release.
std::optional<ExposedShare> find_telling_values(const Counts& counts, const MechanismSpec& spec);

/// Whether each value always gets one output, which no other value with the same kept cells gets.
/// Such a mechanism shows only that the values met the bound as they stood.
bool keeps_values_apart(const MechanismSpec& spec);

}  // namespace leakbound
