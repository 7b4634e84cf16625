#pragma once

#include "methods/watchdog/judge.h"

namespace leakbound::watchdog {

/// The values that fail the bound as they stand.
Group high_risk_values(const Judge& judge);

/// Merges them, and then the next riskiest too, until the merged output meets the bound.
Groups widened_watchdog(const Judge& judge);

}  // namespace leakbound::watchdog
