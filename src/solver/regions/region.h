#pragma once

#include <span>
#include <utility>
#include <vector>

#include "solver/regions/divergence.h"

namespace leakbound {

/// What a criterion asks of the lifts of the outputs. The solvers know these shapes, and nothing
/// of the criteria themselves.
struct Region {
  enum class Shape {
    kBox,       ///< lowest <= each lift <= highest
    kRatio,     ///< an output's least lift >= lowest times its greatest
    kBall,      ///< each output's divergence <= level
    kAverage,   ///< the outputs' mean divergence <= level
    kWeighted,  ///< each output's probability times its divergence <= level
  };

  Shape shape = Shape::kBox;
  double lowest = 1;
  double highest = 1;
  Divergence divergence = Divergence::absolute();
  double level = 0;

  /// Outputs that are independent of the secret.
  static Region point() { return {}; }

  [[nodiscard]] bool is_point() const { return shape == Shape::kBox && lowest == highest; }
  /// Whether each posterior is confined to a convex set, whatever its probability.
  [[nodiscard]] bool is_per_output() const {
    return shape != Shape::kAverage && shape != Shape::kWeighted;
  }
  [[nodiscard]] bool is_polytope() const {
    return is_per_output() && (shape != Shape::kBall || !divergence.is_smooth());
  }

  [[nodiscard]] double divergence_of(std::span<const double> lifts,
                                     std::span<const double> prior) const;
  /// Whether one output with these lifts and this probability is allowed. Under kAverage any is.
  [[nodiscard]] bool allows(std::span<const double> lifts, std::span<const double> prior,
                            double probability = 1) const;
  /// The least and the greatest lift that a secret value of this prior can have in any output.
  [[nodiscard]] std::pair<double, double> lift_range(double prior) const;
  /// Boxes that lie within the region, whatever its shape. The first is even about 1; a second may
  /// have a lower ceiling and no floor.
  [[nodiscard]] std::vector<Region> inner_boxes() const;
};

/// One criterion's regions at three margins.
struct Regions {
  Region stated;    ///< Exactly the criterion: upper bounds are for this.
  Region accepted;  ///< Far enough inside that rounding to integer weights is safe.
  Region aimed;     ///< Further inside, so that the solvers' own errors stay within `accepted`.
};

}  // namespace leakbound
