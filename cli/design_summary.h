#pragma once

#include "search.h"
#include "summary/summary.h"

namespace leakbound::cli {

/// How near the design is to the best possible, and what was special about the problem.
void describe_design(Summary& summary, const Found& found);

}  // namespace leakbound::cli
