#pragma once

#include "design/encoding.h"
#include "leakbound/design.h"

namespace leakbound {

inline constexpr const char* kConstantSecretNote =
    "The secret is the same in every row, so there is nothing to hide.";

/// Fills in the notes and warnings of `design`. `problem` is as the user stated it.
void add_remarks(const Problem& problem, const Encoding& encoding, Design& design);

}  // namespace leakbound
