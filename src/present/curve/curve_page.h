#pragma once

#include <string>

#include "leakbound/curve.h"

namespace leakbound {

/// The chart and all that the terminal says beside it, as a whole HTML page.
std::string curve_page(const Curve& curve);

}  // namespace leakbound
