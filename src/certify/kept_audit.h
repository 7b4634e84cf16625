#pragma once

#include "leakbound/audit.h"

namespace leakbound {

/// audit_plain(), within each combination of the kept cells.
Audit audit_within_kept(const Counts& counts, const MechanismSpec& spec);

Inspection inspect_within_kept(const Counts& counts, const Columns& secret, const Columns& useful,
                               double alpha, const Columns& keep);

}  // namespace leakbound
