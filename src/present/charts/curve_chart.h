#pragma once

#include "leakbound/curve.h"
#include "present/charts/line_chart.h"

namespace leakbound {

/// Information against epsilon, or for accuracy utility the loss. svg_file() makes a file of it.
LineChart chart_of(const Curve& curve);

}  // namespace leakbound
