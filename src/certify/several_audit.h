#pragma once

#include "leakbound/audit.h"

namespace leakbound::certify {

/// Adds what the rows with these known cells reveal. A measure that is a mean is averaged over such
/// strata, and any other is the worst of them.
void add_stratum(Disclosure& all, Disclosure part, const Cells& known, double share);

/// For a valid spec that has several bounds, and coded counts under one weighting. It sets the
/// verdict, the failing outputs and the disclosures, and measures no utility.
Audit audit_each_bound(const Counts& counts, const MechanismSpec& spec);

}  // namespace leakbound::certify
