#pragma once

#include <string>

#include "leakbound/curve.h"

namespace leakbound {

/// The utility and its bound against epsilon, in plain characters. Empty for fewer than two points.
std::string terminal_plot(const Curve& curve);

}  // namespace leakbound
