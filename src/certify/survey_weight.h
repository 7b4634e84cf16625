#pragma once

#include <map>
#include <string>

#include "leakbound/counts.h"

namespace leakbound::certify {

/// The exact value of each distinct cell of `column`. Throws InputError for a cell that is no
/// plain decimal, which is how the reader leaves a survey weight.
std::map<std::string, Weight> read_survey_weights(const Counts& counts, const std::string& column);

}  // namespace leakbound::certify
