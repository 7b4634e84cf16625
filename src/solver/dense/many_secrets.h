#pragma once

#include "solver/master/column_generation.h"

// With many secret values, an output's posterior has many neighbours and a search among single
// posteriors is slow, as is branching. Methods that work on whole matrices then do better. These
// two functions decide where they pay, and do nothing elsewhere. Each has its own budget, and
// `share` is its part of the usual work.

namespace leakbound {

/// Replaces `mixture` with the result of search_jointly(), if that keeps more.
void improve_jointly(const Source& source, const Regions& regions, double share, Control& control,
                     Mixture& mixture);

/// Replaces the solution's bound with moment_bound(), if that is tighter.
void improve_by_moments(const Source& source, const Region& stated, double share, Control& control,
                        Solution& solution);

}  // namespace leakbound
