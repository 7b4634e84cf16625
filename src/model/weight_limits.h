#pragma once

#include <cstddef>

namespace leakbound {

/// Limits on a weight as written. They admit any double, even printed with all its digits.
inline constexpr std::size_t kMaxWeightDecimals = 1100;
inline constexpr std::size_t kMaxWeightLength = 1200;

}  // namespace leakbound
