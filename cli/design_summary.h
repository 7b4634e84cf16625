#pragma once

#include "present/summary/summary.h"
#include "search.h"

namespace leakbound::cli {

/// How near the design is to the best possible, and what was special about the problem.
void describe_design(Summary& summary, const Found& found);

}  // namespace leakbound::cli
