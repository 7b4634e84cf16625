#pragma once

#include "leakbound/audit.h"

namespace leakbound {

/// What the useful columns of `spec` reveal as they stand, measured as its audit is.
Inspection inspect_unprotected(const Counts& coded, const MechanismSpec& spec);

/// The mechanism that reads the columns `shown`, and gives each of their values an output. It has
/// the claims of `roles`, but that any cap allows all those outputs.
MechanismSpec showing(const Columns& shown, const Counts& counts, MechanismSpec roles);

}  // namespace leakbound
