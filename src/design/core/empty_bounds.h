#pragma once

#include <vector>

#include "base/message.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// Among rows that share their known cells and their secret too, a bound on what an output adds is
/// empty. These warn of such rows: beside the kept columns, and beside all that is known.
/// `counts` are coded, and `roles` needs no kernel.
std::vector<Message> warn_of_empty_bounds(const Counts& counts, const MechanismSpec& roles);

}  // namespace leakbound
