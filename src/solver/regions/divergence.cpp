#include "solver/regions/divergence.h"

#include <algorithm>
#include <cmath>

namespace leakbound {
namespace {

// Keeps logarithms and quotients finite at a lift of zero.
constexpr double kLeastLift = 1e-300;
// Far outside every allowed set, yet safe to square.
constexpr double kLargestExponent = 300;

}  // namespace

Divergence::Divergence(Kind kind, double alpha, double log_scale)
    : kind_(kind), alpha_(alpha), log_scale_(log_scale), scale_(std::exp(-alpha * log_scale)) {}

double Divergence::scaled_power(double lift, double exponent) const {
  const double log_lift = std::log(std::max(lift, kLeastLift));
  return std::exp(std::min(alpha_ * (log_lift - log_scale_) + (exponent - alpha_) * log_lift,
                           kLargestExponent));
}

double Divergence::value(double lift) const {
  const double step = lift - 1;
  switch (kind_) {
    case Kind::kAbsolute:
      return std::abs(step);
    case Kind::kSquare:
      return step * step;
    case Kind::kRelativeEntropy:
      return lift > 0 ? std::max(lift * std::log(lift) - step, 0.0) : 1;
    case Kind::kPower:
      break;
  }
  // Near a lift of 1 the terms cancel, and expm1 keeps what is left.
  if (lift > 0 && std::abs(alpha_ * step) < 1) {
    return scale_ * std::max(std::expm1(alpha_ * std::log(lift)) - alpha_ * step, 0.0);
  }
  return scaled_power(lift, alpha_) - scale_ * (1 + alpha_ * step);
}

double Divergence::slope(double lift) const {
  switch (kind_) {
    case Kind::kAbsolute:
      return lift == 1 ? 0 : std::copysign(1.0, lift - 1);
    case Kind::kSquare:
      return 2 * (lift - 1);
    case Kind::kRelativeEntropy:
      return std::log(std::max(lift, kLeastLift));
    case Kind::kPower:
      break;
  }
  return alpha_ * (scaled_power(lift, alpha_ - 1) - scale_);
}

double Divergence::curvature(double lift) const {
  switch (kind_) {
    case Kind::kAbsolute:
      return 0;
    case Kind::kSquare:
      return 2;
    case Kind::kRelativeEntropy:
      return 1 / std::max(lift, kLeastLift);
    case Kind::kPower:
      break;
  }
  return alpha_ * (alpha_ - 1) * scaled_power(lift, alpha_ - 2);
}

double Divergence::relative_entropy_per_unit(double highest) const {
  if (kind_ == Kind::kAbsolute) {
    return highest > 2 ? std::max(relative_entropy().value(highest) / (highest - 1), 1.0) : 1;
  }
  // l ln l <= (l^alpha - l) / (alpha - 1), and the square is the case of alpha = 2.
  return kind_ == Kind::kPower ? 1 / ((alpha_ - 1) * scale_) : 1;
}

}  // namespace leakbound
