#pragma once

#include "app/host/search.h"
#include "present/summary/summary.h"

namespace leakbound::app {

/// What a new mechanism reveals and keeps, how near the best it is, and what its bound leaves open.
void describe_found(Summary& summary, const Host& host, const Found& found);

/// How near the design is to the best possible, and what was special about the problem.
void describe_search(Summary& summary, const Host& host, const Found& found);

}  // namespace leakbound::app
