#pragma once

#include "leakbound/audit.h"

namespace leakbound {

/// Checks the criterion of a valid spec on coded counts, as though they were the whole table. It
/// looks at no kept column, survey weight or confidence.
Audit audit_plain(const Counts& counts, const MechanismSpec& spec);

Inspection inspect_plain(const Counts& counts, const Columns& secret, const Columns& useful,
                         double alpha);

}  // namespace leakbound
