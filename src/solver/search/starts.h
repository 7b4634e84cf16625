#pragma once

#include <array>
#include <optional>

#include "model/source.h"
#include "solver/core/control.h"
#include "solver/regions/region.h"

namespace leakbound {

/// A feasible mixture to start from, built one output at a time. When the budget runs out, all that
/// remains becomes one output.
Mixture greedy_start(const Source& source, const Regions& regions, Budget& budget);

/// Divides `part` into two of equal mass, each with the secret's own distribution, so that each can
/// be solved alone. They are alike in kind and have few inputs in common. Returns nothing when no
/// division would be much smaller than the whole.
std::optional<std::array<Sparse, 2>> halve(const Source& source, const Sparse& part);

}  // namespace leakbound
