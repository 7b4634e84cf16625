#pragma once

#include "design/encoding.h"
#include "leakbound/design.h"

namespace leakbound {

/// Fills in the notes and warnings of `design`. `problem` is as the user stated it.
void add_remarks(const Problem& problem, const Encoding& encoding, Design& design);

}  // namespace leakbound
