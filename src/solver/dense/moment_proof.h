#pragma once

#include <Eigen/Core>

#include "solver/dense/lift_set.h"

namespace leakbound {

/// Limits on the entries of D M D', which is the mean over the outputs of the product of two secret
/// values' deviations. moment_bound.h defines M.
struct MomentLimits {
  explicit MomentLimits(const LiftSet& set);

  Eigen::ArrayXXd least;
  Eigen::ArrayXXd greatest;
};

/// Multipliers for the constraints on M. Any values prove a bound, and good ones a tight bound.
struct MomentMultipliers {
  Eigen::MatrixXd columns;  ///< R, for the columns of D M. It is secret values by inputs.
  Eigen::MatrixXd moments;  ///< C, for D M D'. It is secret values by secret values.
  Eigen::MatrixXd factor;   ///< N, where N N' is the multiplier for M being semidefinite.
  Eigen::VectorXd sums;     ///< A first guess at those for the sums of M's rows.
};

/// The least H(X|U), in nats, that the multipliers prove, with rounding allowed for. It is zero
/// when they prove nothing.
double proven_by(const Source& source, const LiftSet& set, const MomentMultipliers& multipliers);

}  // namespace leakbound
