#pragma once

#include "design/core/plan.h"

namespace leakbound {

/// design() after its coding stage: plans a valid problem, follows the plan's route and finishes.
/// With a `trail`, the search goes on from the last design that was given it.
Design design_prepared(const PreparedCounts& prepared, const Problem& problem, Control& control,
                       Trail* trail = nullptr);

/// As validate(), but it lets through a criterion that only a learned mechanism can meet.
void validate_any_problem(const Problem& problem);

}  // namespace leakbound
