#include "methods/chi2/svd.h"

#include <Eigen/SVD>
#include <cstddef>

namespace leakbound::chi2 {
namespace {

Matrix columns_of(const Eigen::MatrixXd& matrix) {
  Matrix columns;
  for (Eigen::Index column = 0; column < matrix.cols(); ++column) {
    const double* first = matrix.data() + column * matrix.rows();
    columns.emplace_back(first, first + matrix.rows());
  }
  return columns;
}

Svd decomposed(const Matrix& matrix, bool with_vectors) {
  Eigen::MatrixXd copy(matrix.size(), matrix[0].size());
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    for (std::size_t column = 0; column < matrix[row].size(); ++column) {
      copy(static_cast<Eigen::Index>(row), static_cast<Eigen::Index>(column)) = matrix[row][column];
    }
  }
  // Jacobi's method gets the small singular values right, and those are the ones that matter here.
  const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::HouseholderQRPreconditioner> svd(
      copy, with_vectors ? Eigen::ComputeThinU | Eigen::ComputeThinV : 0);
  const double* values = svd.singularValues().data();
  return {{values, values + svd.singularValues().size()},
          with_vectors ? columns_of(svd.matrixU()) : Matrix{},
          with_vectors ? columns_of(svd.matrixV()) : Matrix{}};
}

}  // namespace

Svd svd_of(const Matrix& matrix) { return decomposed(matrix, true); }

std::vector<double> singular_values_of(const Matrix& matrix) {
  return decomposed(matrix, false).values;
}

}  // namespace leakbound::chi2
