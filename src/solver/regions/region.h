#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "model/source.h"

namespace leakbound {

/// A convex function f of one lift, zero and least at 1. The divergence of a posterior from the
/// prior is the sum of P(s) f(lift of s).
class Divergence {
 public:
  /// |l - 1|, which gives the l1 distance.
  static Divergence absolute() { return {Kind::kAbsolute}; }
  /// (l - 1)^2, which gives chi-squared.
  static Divergence square() { return {Kind::kSquare}; }
  /// l ln l - l + 1, which gives the relative entropy in nats.
  static Divergence relative_entropy() { return {Kind::kRelativeEntropy}; }
  /// (l^alpha - 1 - alpha (l - 1)) / e^(alpha log_scale). The scale keeps a large alpha in range.
  static Divergence power(double alpha, double log_scale) {
    return {Kind::kPower, alpha, log_scale};
  }

  [[nodiscard]] bool is_smooth() const { return kind_ != Kind::kAbsolute; }
  [[nodiscard]] double value(double lift) const;
  [[nodiscard]] double slope(double lift) const;
  [[nodiscard]] double curvature(double lift) const;
  /// The most relative entropy that one unit of this divergence can bring, for lifts up to
  /// `highest`.
  [[nodiscard]] double relative_entropy_per_unit(double highest) const;

 private:
  enum class Kind { kAbsolute, kSquare, kRelativeEntropy, kPower };
  Divergence(Kind kind, double alpha = 0, double log_scale = 0);
  /// l^exponent, scaled.
  [[nodiscard]] double scaled_power(double lift, double exponent) const;

  Kind kind_;
  double alpha_;
  double log_scale_;
  double scale_;
};

struct Several;

/// What a criterion asks of the lifts of the outputs. The solvers know these shapes, and nothing
/// of the criteria themselves.
struct Region {
  enum class Shape {
    kBox,       ///< lowest <= each lift <= highest
    kRatio,     ///< an output's least lift >= lowest times its greatest
    kBall,      ///< each output's divergence <= level
    kAverage,   ///< the outputs' mean divergence <= level
    kWeighted,  ///< each output's probability times its divergence <= level
    kPairs,     ///< the total variation between any two secret values <= level; only as a part
    kSeveral,   ///< all the parts of `several` at once
  };

  Shape shape = Shape::kBox;
  double lowest = 1;
  double highest = 1;
  Divergence divergence = Divergence::absolute();
  double level = 0;
  std::shared_ptr<const Several> several{};

  /// Outputs that are independent of the secret.
  static Region point() { return {}; }

  [[nodiscard]] bool is_point() const { return shape == Shape::kBox && lowest == highest; }
  /// Whether each posterior is confined to a convex set, whatever its probability.
  [[nodiscard]] bool is_per_output() const;
  [[nodiscard]] bool is_polytope() const;

  /// The limits on means over the outputs.
  [[nodiscard]] std::span<const double> levels() const;
  /// Whether each output has those limits to itself, so that the outputs must be named in advance.
  [[nodiscard]] bool limits_each_output() const;
  /// What an output with these lifts adds to each of those means, per unit of its probability.
  [[nodiscard]] Sparse uses(std::span<const double> lifts, std::span<const double> prior) const;
  /// Whether a mechanism could be made of nothing but such outputs.
  [[nodiscard]] bool allows_alone(std::span<const double> lifts,
                                  std::span<const double> prior) const;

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
