#pragma once

#include "leakbound/design.h"
#include "model/numbered_counts.h"

namespace leakbound {

/// The code of the note that there is nothing to hide.
inline constexpr const char* kConstantSecretCode = "constant-secret";

/// Fills in the notes and warnings of `design`. `problem` is as the user stated it.
void add_remarks(const Problem& problem, const NumberedCounts& numbered, Design& design);

}  // namespace leakbound
