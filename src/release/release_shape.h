#pragma once

#include "release/release_file.h"
#include "table/read/open_table.h"

namespace leakbound {

/// The columns that a release of `file` has.
ReleaseShape shape_of(const OpenTable& file, const MechanismSpec& spec,
                      const ReleaseOptions& options);

/// Those of `file` that it neither replaces nor publishes.
Columns columns_left_out(const OpenTable& file, const MechanismSpec& spec,
                         const ReleaseOptions& options);

}  // namespace leakbound
