#pragma once

#include <cstddef>

namespace leakbound {

inline constexpr std::size_t kMostCurvePoints = 1000;

}  // namespace leakbound
