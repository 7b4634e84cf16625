#pragma once

#include "solver/master/column_generation.h"

namespace leakbound {

/// The best of the bounds that need no search, and hold at any size.
Bound simple_bound(const Source& source, const Region& stated);

/// H(X|U) is at least the mean of -ln of the largest share that each input can have in an output.
/// simple_bound() assumes ideal partners for each; this solves for the real ones, commonest input
/// first, while the budget lasts. For a per-output region, when the input is the target.
Bound largest_share_bound(const Source& source, const Region& stated, Budget& budget);

}  // namespace leakbound
