#pragma once

#include "design/core/finish.h"
#include "solver/search/pooling.h"

namespace leakbound {

/// Searches for the mechanism that keeps the most information.
Finding find_most_informative(const Plan& plan);

/// The optimal method for a prioritised secret.
Finding find_with_priority(const Plan& plan);

/// Builds the problem's published method, and certifies it.
Finding find_by_method(const Plan& plan);

/// Numbers each input's useful cells, for splitting pooled classes.
CellCodes cell_codes(const NumberedCounts& numbered);

/// Rounds `mixture` to a kernel, giving up as little as it takes to pass the certificate.
Mechanism certified_mixture(const Plan& plan, Mixture mixture);

}  // namespace leakbound
