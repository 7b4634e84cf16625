#pragma once

#include <optional>
#include <string>

#include "methods/core/construction.h"
#include "methods/watchdog/partition.h"

namespace leakbound::watchdog {

/// The criterion's own alpha, or infinity if it has none.
double order_of(const Criterion& criterion);

/// What the method needs and the criterion lacks, if anything.
std::optional<std::string> unfit_for_watchdog(const Criterion& criterion);
std::optional<std::string> unfit_for_subset_merging(const Criterion& criterion);

// For a fit criterion and numbered counts with hidden access. The groups pass the certificate as
// they are, so nothing need be randomised to mend them.

Groups certifiable_watchdog(const MethodInput& input);

struct MergedSubsets {
  Groups groups;
  /// Whether every division of the values was covered.
  bool is_best = false;
};

/// `effort` scales the caller's.
MergedSubsets certifiable_subsets(const MethodInput& input, double effort = 1);

}  // namespace leakbound::watchdog
