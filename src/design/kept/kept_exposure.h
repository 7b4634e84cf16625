#pragma once

#include <optional>
#include <string>

#include "base/message.h"
#include "leakbound/counts.h"

namespace leakbound {

/// A warning when the kept cells of some rows occur with one secret value only, though the table
/// has several. No mechanism can protect those rows. `counts` must be coded.
std::optional<Message> describe_kept_exposure(const Counts& counts, const Columns& secret,
                                              const Columns& keep);

}  // namespace leakbound
