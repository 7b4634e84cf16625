#pragma once

#include <Eigen/Core>

#include "model/source.h"
#include "solver/regions/region.h"

namespace leakbound {

/// The matrix D, with D(s, x) = lift(s, x) - 1. The deviations of a posterior q are Dq: its lifts,
/// less 1.
Eigen::MatrixXd deviations_of(const Source& source);

/// A polytope region as a convex set of deviations, which holds zero.
class LiftSet {
 public:
  /// project() takes each secret value's deviation multiplied by its entry of `scale`.
  LiftSet(const Source& source, const Region& region, const Eigen::ArrayXd& scale);

  /// Moves scaled deviations to the nearest point of the set, once that is shrunk about zero to
  /// `size` times its size.
  void project(Eigen::Ref<Eigen::VectorXf> scaled, float size = 1) const;
  /// The least multiple of the set that holds `deviations`. The region must not be a point.
  [[nodiscard]] double gauge(const Eigen::VectorXd& deviations) const;
  /// At least the greatest product of `direction` with the deviations of an allowed posterior.
  [[nodiscard]] double support(const Eigen::VectorXd& direction) const;

  /// No allowed posterior has a deviation outside these, which allow for rounding.
  [[nodiscard]] const Eigen::ArrayXd& least() const { return least_; }
  [[nodiscard]] const Eigen::ArrayXd& greatest() const { return greatest_; }

 private:
  void project_on_ratio(Eigen::Ref<Eigen::VectorXf> scaled) const;
  void project_on_ball(Eigen::Ref<Eigen::VectorXf> scaled) const;

  Region region_;
  Eigen::ArrayXd prior_;
  Eigen::ArrayXd least_;
  Eigen::ArrayXd greatest_;
  Eigen::ArrayXf scale_;
  Eigen::ArrayXf ball_weights_;  // The distance from the prior per unit of scaled deviation.
  // The sides of a box. One that no posterior can cross is moved out, so that shrinking the box
  // does not bring it into play.
  double floor_;
  double ceiling_;
};

}  // namespace leakbound
