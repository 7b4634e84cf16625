#pragma once

#include <cstdint>
#include <vector>

#include "store/random.h"

namespace leakbound {

/// How many of `rows` independent draws fall on each weight, with exactly that law, in time that
/// grows as the logarithm of `rows`. The weights must be positive and sum to kKernelDenominator.
std::vector<std::uint64_t> draw_multinomial(std::uint64_t rows,
                                            const std::vector<std::uint64_t>& weights,
                                            RandomStream& random);

/// From this many tosses on, rejection is quicker than counting bits.
inline constexpr std::uint64_t kFewestTossesForRejection = std::uint64_t{1} << 15U;

/// The number of heads in `tosses` fair tosses. The law is exactly Binomial(tosses, 1/2), and the
/// expected time is bounded whatever `tosses` is.
std::uint64_t draw_heads(std::uint64_t tosses, RandomStream& random);

/// The method that draw_heads() uses for many tosses. It is exact from 32 tosses on.
std::uint64_t draw_heads_by_rejection(std::uint64_t tosses, RandomStream& random);

}  // namespace leakbound
