// The mechanism that changes the fewest cells may empty one value into another. It is optimal, and
// yet any count or share that is worked out for those values from the release is wrong.
#pragma once

#include <optional>

#include "base/message.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// A warning that names the values, and the combinations of them, whose expected frequency is far
/// from their true one. `spec` must release real values, and cover the coded `counts`.
std::optional<Message> warn_of_shifted_values(const Counts& counts, const MechanismSpec& spec);

}  // namespace leakbound
