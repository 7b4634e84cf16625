#pragma once

#include <optional>

#include "assignment/cases.h"

namespace leakbound {

/// The least loss under a linear criterion, or nothing when the demands conflict. It writes out the
/// whole linear program from the criterion's definition and solves it in rational arithmetic, with
/// no code in common with the solver. A cap on outputs is ignored.
std::optional<double> exact_least_loss(const Grid& grid, const Problem& problem);

}  // namespace leakbound
