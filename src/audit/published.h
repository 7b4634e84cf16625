#pragma once

#include <optional>

#include "leakbound/audit.h"

// For columns that a reader sees as they stand.

namespace leakbound {

/// Under its name in a mechanism file. Throws InputError for a malformed bound.
Criterion settle_bound(const Criterion& bound);

/// Whether what `seen` adds to `keep` is within a settled bound, by the certificate's own check.
bool meets_bound(const Counts& counts, const Columns& secret, const Columns& seen,
                 const Columns& keep, const Criterion& bound);

}  // namespace leakbound
