#pragma once

#include <optional>
#include <vector>

#include "base/message.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// Among rows that share their known cells and their secret too, a bound on what an output adds is
/// empty. These warn of such rows: beside the kept columns, and beside all that is known.
/// `counts` are coded, and `roles` needs no kernel.
std::vector<Message> warn_of_empty_bounds(const Counts& counts, const MechanismSpec& roles);

/// The warning about all that is known, if the bound is empty for over a tenth of the rows besides
/// those that the kept columns give away.
std::optional<Message> warn_of_mostly_empty_bound(const Counts& counts, const MechanismSpec& roles);

}  // namespace leakbound
