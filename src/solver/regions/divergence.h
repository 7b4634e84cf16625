#pragma once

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

}  // namespace leakbound
