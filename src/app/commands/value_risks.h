#pragma once

#include <string>

#include "app/host/host.h"
#include "app/results/record.h"
#include "leakbound/watchdog.h"

namespace leakbound::app {

Record<ValueRisks> value_risks_record();

/// The riskiest useful values and the Sibson measures, as text to append to a summary. `alpha` is
/// above 1, and may be infinite.
std::string describe_value_risks(const Host& host, const ValueRisks& risks, double alpha);

}  // namespace leakbound::app
