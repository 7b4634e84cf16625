#pragma once

#include "design/core/plan.h"
#include "model/conflicts.h"

namespace leakbound {

/// design() after its coding stage: plans a valid problem, follows the plan's route and finishes.
/// With a `trail`, the search goes on from the last design that was given it.
Design design_prepared(const PreparedCounts& prepared, const Problem& problem, Control& control,
                       Trail* trail = nullptr);

/// The public validate() is for Way::kKernel.
void validate(const Problem& problem, Way way);

/// Throws InputError for a criterion that no problem may have.
void validate_named_criterion(const Criterion& criterion);

}  // namespace leakbound
