#pragma once

#include <vector>

#include "command.h"

namespace leakbound::cli {

Flag secret_flag();

/// The flags that design and release share.
std::vector<FlagGroup> problem_flags();

}  // namespace leakbound::cli
