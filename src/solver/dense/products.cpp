#include "solver/dense/products.h"

#include <algorithm>

#include "base/parallel.h"

namespace leakbound {

Eigen::MatrixXf product_of(const Eigen::MatrixXf& left, const Eigen::MatrixXf& right,
                           Budget& budget) {
  constexpr Eigen::Index kBlock = 128;
  Eigen::MatrixXf result(left.rows(), right.cols());
  const double work = kWorkPerProduct * static_cast<double>(left.size() * right.cols());
  const bool by_rows = result.rows() > result.cols();
  const Eigen::Index length = std::max(result.rows(), result.cols());
  parallel_for(
      (length + kBlock - 1) / kBlock, threads_for(work, budget.control()), [&](std::size_t block) {
        const Eigen::Index first = static_cast<Eigen::Index>(block) * kBlock;
        const Eigen::Index count = std::min(kBlock, length - first);
        if (by_rows) {
          result.middleRows(first, count).noalias() = left.middleRows(first, count) * right;
        } else {
          result.middleCols(first, count).noalias() = left * right.middleCols(first, count);
        }
      });
  budget.spend(work);
  return result;
}

}  // namespace leakbound
