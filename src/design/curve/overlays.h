#pragma once

#include <vector>

#include "design/curve/sweep.h"

namespace leakbound {

/// Follows a sweep with the published methods and the papers' bounds.
class Overlays {
 public:
  Overlays(const CodedProblem& coded, const CurveOptions& options);

  /// Adds an entry for the sweep's last point, and offers it each method's mechanism.
  void follow(Sweep& sweep, double epsilon, Control& control);

  /// Leaves out the bounds that are about other problems.
  void finish(Curve& curve);

 private:
  void follow_methods(Sweep& sweep, Problem problem, Control& control);
  void follow_bounds(const Problem& problem, Control& control);

  const CodedProblem& coded_;
  bool wants_bounds_;
  std::vector<CurveOverlay> methods_;
  /// One for each of paper_bounds().
  std::vector<CurveOverlay> bounds_;
};

}  // namespace leakbound
