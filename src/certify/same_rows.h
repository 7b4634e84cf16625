// Whether a table holds the rows that a mechanism came from, or rows like them.
#pragma once

#include <optional>

#include "base/message.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// Whether `counts` are so near the design's that they are the same rows, with a few corrected. Two
/// samples differ in each cell by about the square root of its count.
bool nearly_equal_design(const Counts& counts, const Counts& design);

// These take coded counts, which need not have the secret. They find nothing for a mechanism that
// was not learned.

/// Whether these are the rows that the mechanism was learned from, which its confidence does not
/// cover.
bool was_learned_from(const Counts& counts, const MechanismSpec& spec);

/// A warning for those rows, and for rows that fall in other cells than the held-out ones did,
/// beyond chance. The confidence covers neither. These counts need not be coded.
std::optional<Message> warn_of_learned_rows(const Counts& counts, const MechanismSpec& spec,
                                            const Counts& held_out);

}  // namespace leakbound
