#include "solver/regions/region.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "solver/regions/several.h"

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

bool Region::is_per_output() const {
  return shape == Shape::kBox || shape == Shape::kRatio || shape == Shape::kBall ||
         (several && several->levels.empty());
}

bool Region::is_polytope() const {
  if (several) {
    return std::ranges::all_of(several->parts, [](const Several::Part& part) {
      return part.region.is_polytope() || (part.region.is_per_output() && part.prior.size() == 2);
    });
  }
  return is_per_output() && (shape != Shape::kBall || !divergence.is_smooth());
}

std::span<const double> Region::levels() const {
  return several ? several->levels : std::span(&level, is_per_output() ? 0 : 1);
}

bool Region::limits_each_output() const {
  return several ? several->limits_each_output : shape == Shape::kWeighted;
}

Sparse Region::uses(std::span<const double> lifts, std::span<const double> prior) const {
  if (is_per_output()) {
    return {};
  }
  return several ? several->uses(lifts) : compacted({{0, divergence_of(lifts, prior)}});
}

bool Region::allows_alone(std::span<const double> lifts, std::span<const double> prior) const {
  return allows(lifts, prior) && std::ranges::all_of(uses(lifts, prior), [&](const Entry& use) {
           return use.value <= levels()[use.index];
         });
}

double Region::divergence_of(std::span<const double> lifts, std::span<const double> prior) const {
  double total = 0;
  for (std::size_t s = 0; s < lifts.size(); ++s) {
    total += prior[s] * divergence.value(lifts[s]);
  }
  return total;
}

bool Region::allows(std::span<const double> lifts, std::span<const double> prior,
                    double probability) const {
  const auto [least, greatest] = std::minmax_element(lifts.begin(), lifts.end());
  switch (shape) {
    case Shape::kBox:
      return *least >= lowest && *greatest <= highest;
    case Shape::kRatio:
      return *least >= lowest * *greatest;
    case Shape::kBall:
      return divergence_of(lifts, prior) <= level;
    case Shape::kWeighted:
      return probability * divergence_of(lifts, prior) <= level;
    case Shape::kSeveral:
      return several->allows(lifts, probability);
    case Shape::kAverage:
    case Shape::kPairs:
      break;
  }
  return true;
}

std::pair<double, double> Region::lift_range(double prior) const {
  if (prior >= 1 || is_point()) {
    return {1, 1};
  }
  const double rest = 1 - prior;
  switch (shape) {
    case Shape::kBox:
      return {std::max(lowest, 1 - (highest - 1) * rest / prior),
              std::min(highest, 1 + (1 - lowest) * rest / prior)};
    case Shape::kRatio:
      return {lowest / (prior * lowest + rest), 1 / (prior + lowest * rest)};
    case Shape::kBall:
      break;
    default:
      return {0, 1 / prior};
  }
  // By convexity the other values do best to move together, which leaves one dimension to bisect.
  const std::array priors{prior, rest};
  const auto furthest = [&](double outside) {
    const auto allowed = [&](double lift) {
      return allows(std::array{lift, std::max(1 - (lift - 1) * prior / rest, 0.0)}, priors);
    };
    if (allowed(outside)) {
      return outside;
    }
    double inside = 1;
    for (int halving = 0; halving < 200; ++halving) {
      const double middle = (inside + outside) / 2;
      if (middle == inside || middle == outside) {
        break;
      }
      (allowed(middle) ? inside : outside) = middle;
    }
    return inside;
  };
  return {furthest(0), furthest(1 / prior)};
}

std::vector<Region> Region::inner_boxes() const {
  if (several) {
    return {several->likely_inner_box()};
  }
  if (shape == Shape::kBox) {
    return {*this};
  }
  if (shape == Shape::kRatio) {
    return {{.lowest = std::sqrt(lowest), .highest = 1 / std::sqrt(lowest)}};
  }
  const auto widest = [&](bool has_floor) {
    // NOLINTNEXTLINE(bugprone-float-loop-counter): one step more or less does no harm.
    for (double width = 8; width > 1e-8; width *= 0.95) {
      const double low = has_floor ? std::exp(-width) : 0;
      const double high = std::exp(width);
      // The lifts average to 1, so the divergence is greatest when each is at an end of the range.
      if ((high - 1) * divergence.value(low) + (1 - low) * divergence.value(high) <
          0.999 * level * (high - low)) {
        return Region{.lowest = low, .highest = high};
      }
    }
    return point();
  };
  return {widest(true), widest(false)};
}

}  // namespace leakbound
