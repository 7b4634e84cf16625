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

}  // namespace leakbound
