#pragma once

#include "design/core/finish.h"

namespace leakbound {

/// Throws InputError when survey weights or a confidence cannot go with the rest of `problem`.
void validate_population(const Problem& problem);

/// The optimal method with survey weights, a confidence or both.
/// `follow_route` makes the design for the rows alone.
Finding find_for_population(const Plan& plan, Finding (*follow_route)(const Plan&));

}  // namespace leakbound
