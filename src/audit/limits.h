#pragma once

#include <cstddef>
#include <cstdint>

namespace leakbound {

/// Limits on a joint audit. A term is one way in which the outputs can fall for one input, and a
/// cell is one combination of the secret, the kept cells and the outputs.
inline constexpr std::size_t kMostJointMechanisms = 16;
inline constexpr std::uint64_t kMostJointTerms = 10'000'000;
inline constexpr std::size_t kMostJointCells = 500'000;

/// The most combinations of a table's cells and released cells that an audit holds in memory.
inline constexpr std::size_t kMostAlignedCells = 500'000;
/// In a group of fewer rows than this, hardly any leak can be told from noise.
inline constexpr std::uint64_t kFewestTellingRows = 10;

/// Limits on the number of inputs that shared outputs tie together, times the number of values that
/// are counted among them: all those values, and those that are not identified.
inline constexpr std::uint64_t kMostEstimateWork = 400'000'000;
inline constexpr std::uint64_t kMostRangeWork = 30'000'000;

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
