#pragma once

#include "leakbound/commands.h"

namespace leakbound::app {

/// What a mechanism's certificate shows: all that design says, but for how good the search was.
Outcome describe_mechanism(const Mechanism& mechanism);

}  // namespace leakbound::app
