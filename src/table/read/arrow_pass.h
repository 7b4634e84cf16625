#pragma once

#include "table/read/pass.h"

namespace leakbound {

/// What run_pass() does for a table with an Arrow source.
void run_arrow_pass(const OpenTable& file, const std::vector<std::size_t>& wanted,
                    const PassSteps& steps);

}  // namespace leakbound
