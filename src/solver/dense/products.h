#pragma once

#include <Eigen/Core>

#include "solver/core/control.h"

namespace leakbound {

/// The work of one multiplication and addition within a product of matrices in single precision.
inline constexpr double kWorkPerProduct = 0.06;

/// The threads that are worth starting for a job of this much work.
inline unsigned threads_for(double work, const Control& control) {
  return work < 1e6 ? 1 : control.threads();
}

/// The product of two matrices, charged to `budget`. Threads share it in blocks of a fixed size, so
/// their number changes no digit of it.
Eigen::MatrixXf product_of(const Eigen::MatrixXf& left, const Eigen::MatrixXf& right,
                           Budget& budget);

}  // namespace leakbound
