#pragma once

#include "certify/channel.h"
#include "certify/joint.h"
#include "leakbound/audit.h"

namespace leakbound::certify {

/// Measures every criterion, "alpha-lift" at order `alpha`. Differences are taken in integers
/// before anything is rounded, so a tiny leakage is as accurate as a large one.
Disclosure measure_disclosure(const Joint& joint, const Channel& channel, double alpha);

}  // namespace leakbound::certify
