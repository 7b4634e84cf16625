#pragma once

#include "leakbound/counts.h"
#include "leakbound/criterion.h"
#include "leakbound/mechanism_spec.h"

// Each of these throws an InputError that names the field, its value and the rule.

namespace leakbound {

/// Accepts the criteria that a mechanism can carry. One that needs a cap may still lack it.
void validate_criterion(const Criterion& criterion);

/// For the given columns, the secrets' own bounds and the earlier releases. It needs no kernel.
void validate_several_bounds(const MechanismSpec& roles);

/// All that can be wrong with a spec whatever the table.
void validate_spec(const MechanismSpec& spec);

/// A priority must be part of the secret but not all of it, with a criterion that takes one and
/// no kept columns.
void validate_priority(const Columns& priority, const Columns& secret, const Criterion& criterion);

}  // namespace leakbound
