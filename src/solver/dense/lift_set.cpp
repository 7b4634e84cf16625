#include "solver/dense/lift_set.h"

#include <algorithm>

namespace leakbound {

Eigen::MatrixXd deviations_of(const Source& source) {
  Eigen::MatrixXd deviations =
      Eigen::MatrixXd::Constant(std::ssize(source.secret_prior), std::ssize(source.mass), -1);
  for (Eigen::Index x = 0; x < deviations.cols(); ++x) {
    for (const auto& [s, lift] : source.lifts[x]) {
      deviations(s, x) += lift;
    }
  }
  return deviations;
}

LiftSet::LiftSet(const Source& source, const Region& region, const Eigen::ArrayXd& scale)
    : region_(region),
      prior_(Eigen::Map<const Eigen::ArrayXd>(source.secret_prior.data(), scale.size())),
      least_(scale.size()),
      greatest_(scale.size()),
      scale_(scale.cast<float>()),
      ball_weights_((prior_ / scale).cast<float>()),
      floor_(region.lowest > 0 ? region.lowest - 1 : -2),
      ceiling_(std::min(region.highest - 1, 2 / prior_.minCoeff())) {
  for (Eigen::Index s = 0; s < prior_.size(); ++s) {
    // A smaller prior has a wider range, and one near 1 would lose digits in its complement.
    const auto [lowest, highest] = region.lift_range(std::min(prior_[s], 0.5));
    // The range divides rounded numbers by the prior.
    const double padding = 1e-12 * highest + 1e-14 / prior_[s];
    least_[s] = std::max(lowest - padding, 0.0) - 1;
    greatest_[s] = highest + padding - 1;
  }
}

void LiftSet::project(Eigen::Ref<Eigen::VectorXf> scaled, float size) const {
  if (region_.shape == Region::Shape::kBox) {
    scaled = scaled.array()
                 .max(size * static_cast<float>(floor_) * scale_)
                 .min(size * static_cast<float>(ceiling_) * scale_);
    return;
  }
  scaled /= size;
  if (region_.shape == Region::Shape::kRatio) {
    project_on_ratio(scaled);
  } else {
    project_on_ball(scaled);
  }
  scaled *= size;
}

// The set is a union of boxes, one for each value of the greatest deviation. The distance to the
// box is convex in that value, so bisection finds the nearest.
void LiftSet::project_on_ratio(Eigen::Ref<Eigen::VectorXf> scaled) const {
  constexpr int kHalvings = 18;
  const auto ratio = static_cast<float>(region_.lowest);
  const auto shortfall = static_cast<float>(1 - region_.lowest);
  auto point = scaled.array();
  float low = 0;
  float high =
      std::clamp((point / scale_).maxCoeff(), 0.0F, static_cast<float>(greatest_.maxCoeff()));
  for (int halving = 0; halving < kHalvings; ++halving) {
    const float top = (low + high) / 2;
    const float slope = (scale_ * ((top * scale_ - point).min(0.0F) +
                                   ratio * ((ratio * top - shortfall) * scale_ - point).max(0.0F)))
                            .sum();
    (slope < 0 ? low : high) = top;
  }
  point = point.max((ratio * high - shortfall) * scale_).min(high * scale_);
}

// Every entry moves towards zero by its weight times one threshold. The distance that is left is
// convex and piecewise linear in the threshold, so Newton's method reaches it from below.
void LiftSet::project_on_ball(Eigen::Ref<Eigen::VectorXf> scaled) const {
  constexpr int kMostSteps = 20;
  const auto level = static_cast<float>(region_.level);
  auto point = scaled.array();
  float threshold = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    const auto left = point.abs() - threshold * ball_weights_;
    const float excess = (ball_weights_ * left.max(0.0F)).sum() - level;
    if (excess <= 1e-5F * level) {
      break;
    }
    threshold += excess / (left > 0).select(ball_weights_.square(), 0.0F).sum();
  }
  point -= point.max(-threshold * ball_weights_).min(threshold * ball_weights_);
}

double LiftSet::gauge(const Eigen::VectorXd& deviations) const {
  switch (region_.shape) {
    case Region::Shape::kBox:
      return std::max(deviations.maxCoeff() / ceiling_, deviations.minCoeff() / floor_);
    case Region::Shape::kRatio:
      return (region_.lowest * deviations.maxCoeff() - deviations.minCoeff()) /
             (1 - region_.lowest);
    default:
      return (prior_ * deviations.array().abs()).sum() / region_.level;
  }
}

double LiftSet::support(const Eigen::VectorXd& direction) const {
  const auto along = direction.array();
  const double in_ranges = (along * least_).max(along * greatest_).sum();
  if (region_.shape == Region::Shape::kBox) {
    return in_ranges;
  }
  if (region_.shape == Region::Shape::kBall) {
    return std::min(in_ranges, region_.level * (along.abs() / prior_).maxCoeff());
  }
  // The product is convex in the greatest deviation, so it is largest at an end of that one's
  // range.
  const auto with_top = [&](double top) {
    return (along * (region_.lowest * (1 + top) - 1)).max(along * top).sum();
  };
  return std::min(in_ranges, std::max(with_top(0), with_top(greatest_.maxCoeff())));
}

}  // namespace leakbound
