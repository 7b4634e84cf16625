#pragma once

#include "app/host/search.h"
#include "app/results/shared_records.h"
#include "leakbound/commands.h"
#include "present/summary/summary.h"

namespace leakbound::app {

/// What a new mechanism reveals and keeps, how near the best it is, and what its bound leaves open.
void describe_found(Summary& summary, const Host& host, const Found& found,
                    const Measurement& measurement);

/// How near the design is to the best possible, and what was special about the problem.
void describe_search(Summary& summary, const Host& host, const Found& found);

/// What a mechanism's certificate shows: all that design says, but for how good the search was.
Outcome describe_mechanism(const Mechanism& mechanism);

}  // namespace leakbound::app
