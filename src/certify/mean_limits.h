#pragma once

#include <cstdint>
#include <optional>

namespace leakbound::certify {

/// Chances are whole numbers, of which this one is certainty, so that sums and products are exact.
inline constexpr std::uint64_t kCertain = std::uint64_t{1} << 62U;

struct Limits {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
};

/// These round outward, and cut off at certainty.
Limits product(Limits a, Limits b);
Limits quotient(Limits part, Limits whole);

/// What independent draws from one distribution on [0, 1] added up to.
struct Draws {
  std::uint64_t number = 0;
  long double sum = 0;
  /// Whether every draw had to be 0 or 1, which allows tighter limits.
  bool is_binary = true;
  /// The sum of their squares. Draws that vary little then get tighter limits too.
  std::optional<long double> squares{};
};

/// Limits on the draws' true mean. Each is wrong with probability at most `risk`.
Limits mean_limits(const Draws& draws, double risk);

/// The same, but each is wrong with probability at most `risk` times the true mean. So any number
/// of means that sum to at most 1 can share one risk, without anyone knowing how many there are.
Limits share_limits(const Draws& draws, double risk);

}  // namespace leakbound::certify
