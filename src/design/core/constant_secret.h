#pragma once

#include <optional>

#include "base/message.h"
#include "leakbound/counts.h"

namespace leakbound {

inline constexpr const char* kConstantSecretCode = "constant-secret";

/// A warning if a secret column has one value in `counts`. Every bound then holds, whatever is
/// released, and the cause is often a table that was misread.
std::optional<Message> warn_of_constant_secret(const Counts& counts, const Columns& secret);

}  // namespace leakbound
