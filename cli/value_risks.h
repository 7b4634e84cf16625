#pragma once

#include <string>

#include "json_object.h"
#include "leakbound/counts.h"

namespace leakbound::cli {

/// The riskiest useful values and the Sibson measures, as text to append to a summary. Adds those
/// measures and every value to `json`. `alpha` is above 1, and may be infinite.
std::string describe_value_risks(const Counts& counts, const Columns& secret, const Columns& useful,
                                 double alpha, JsonObject& json);

}  // namespace leakbound::cli
