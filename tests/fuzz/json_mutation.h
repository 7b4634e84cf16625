#pragma once

#include <string>
#include <vector>

#include "fuzz/target.h"

namespace leakbound::fuzz {

/// Changes one value of a JSON text, which stays JSON, perhaps with a part of one of the `donors`.
/// Empty when `text` is no JSON object.
std::string mutate_json(const std::string& text, const std::vector<std::string>& donors,
                        unsigned seed, const MutateBytes& mutate_bytes);

}  // namespace leakbound::fuzz
