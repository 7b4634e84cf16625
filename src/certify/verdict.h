#pragma once

#include <cstdint>
#include <vector>

#include "certify/channel.h"
#include "certify/joint.h"
#include "leakbound/criterion.h"

namespace leakbound::certify {

struct Verdict {
  bool holds = false;
  /// The channel's distinct outputs that break a per-output criterion, in order.
  std::vector<std::uint32_t> failing_outputs;
};

/// Decides a valid criterion. Every step is exact or rounds against the mechanism, so `holds` is
/// never true in error.
Verdict decide(const Joint& joint, const Channel& channel, const Criterion& criterion);

/// An upper bound on I(S;U) less the limit of `epsilon`, in bits.
double information_excess_bits(const Joint& joint, const Channel& channel, double epsilon);

}  // namespace leakbound::certify
