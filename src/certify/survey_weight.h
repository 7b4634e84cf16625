#pragma once

#include <map>
#include <string>

#include "leakbound/counts.h"

namespace leakbound::certify {

/// The exact value of each distinct cell of `column`, written with a decimal point or a decimal
/// comma. Throws InputError for a cell that is no weight, and when the commas are ambiguous.
std::map<std::string, Weight> read_survey_weights(const Counts& counts, const std::string& column);

/// Exact. Throws InputError when the product is no Weight.
Weight product(const Weight& a, const Weight& b);

}  // namespace leakbound::certify
