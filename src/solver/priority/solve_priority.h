#pragma once

#include <vector>

#include "solver/master/column_generation.h"
#include "solver/priority/parts.h"
#include "solver/search/pooling.h"

namespace leakbound {

/// Searches for the mixture of least H(T|U) within a bound on I(U;S), with I(U;S1) <= I(U;S2).
/// `seeds` are whole mechanisms, which need not meet either limit; the answer is no worse than any
/// that does. `known` is a bound that is already proven.
Solution solve_with_priority(const Source& source, const SecretParts& parts, Regions regions,
                             std::vector<Mixture> seeds, const Bound& known, const CellCodes& cells,
                             Control& control);

}  // namespace leakbound
