#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arguments.h"
#include "leakbound/release.h"
#include "search.h"

namespace leakbound::cli {

/// Prints what was released. `found` is the design, when the command made one. The design's and the
/// release's own warnings follow `warnings`.
void print_release(const Arguments& arguments, const Mechanism& mechanism, const Release& result,
                   const std::optional<Found>& found, std::vector<std::string> warnings);

}  // namespace leakbound::cli
