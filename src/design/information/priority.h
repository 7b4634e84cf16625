#pragma once

#include "design/core/finish.h"

namespace leakbound {

/// The optimal method for a prioritised secret.
Finding find_with_priority(const Plan& plan);

}  // namespace leakbound
