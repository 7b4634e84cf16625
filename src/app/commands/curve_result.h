#pragma once

#include <string>
#include <vector>

#include "app/results/record.h"
#include "leakbound/curve.h"

namespace leakbound::app {

struct WrittenCurve {
  Curve curve;
  /// The outputs that are files.
  std::vector<std::string> files;
};

Record<WrittenCurve> curve_record();

/// The facts, the table, the plot, any overlays, and the notes.
std::string describe_curve(const Curve& curve, const std::string& headline);

}  // namespace leakbound::app
