#pragma once

#include <cstdint>

namespace leakbound {

struct Limits {
  double lower = 0;
  double upper = 1;
};

/// Confidence limits on the mean chance q of `trials` independent trials, whose chances may differ.
/// They miss q with probability at most `risk` times q. So for outcomes whose chances sum to 1, all
/// their limits hold at once with probability 1 - `risk`, however many outcomes there are, and
/// whether or not each was seen. `risk` is at most 0.5.
Limits chance_limits(std::uint64_t successes, std::uint64_t trials, double risk);

/// Throws InputError unless `confidence` is at least 0.5 and below 1.
void validate_confidence_level(double confidence);

}  // namespace leakbound
