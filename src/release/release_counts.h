#pragma once

#include "release/ledger.h"
#include "release/release_file.h"
#include "store/random.h"

namespace leakbound {

/// `counts` must be whole numbers, of the router's columns.
Drawn draw_counts(const Counts& counts, const Router& router, const RandomKey& seed);

/// Writes each line that was drawn, in the mechanism's order, and how often it was.
void write_as_counts(const Drawn& drawn, const Routes& routes, ReleaseFile& file);

}  // namespace leakbound
