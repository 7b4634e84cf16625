#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "leakbound/matrix.h"
#include "model/source.h"

namespace leakbound {

/// The name of an unlabelled value. It counts from 1, and is padded with zeros so that the byte
/// order of `size` such names is their own.
inline std::string numbered_value(std::size_t index, std::size_t size) {
  const std::string number = std::to_string(index + 1);
  return std::string(std::to_string(size).size() - number.size(), '0') + number;
}

}  // namespace leakbound

namespace leakbound::dense {

/// `joint` scaled to sum to 1. Throws InputError, calling the matrix `name`, unless it is
/// rectangular, finite, never negative and somewhere positive.
Matrix normalised_joint(const Matrix& joint, std::string_view name = "the joint distribution");

/// Throws InputError unless `channel` has this many columns, and each is a distribution.
void validate_channel(const Matrix& channel, std::size_t columns, std::string_view name);

std::vector<double> row_sums(const Matrix& matrix);
std::vector<double> column_sums(const Matrix& matrix);
Matrix transposed(const Matrix& matrix);
Matrix product(const Matrix& a, const Matrix& b);
std::vector<double> product(const Matrix& a, const std::vector<double>& x);
/// diag(left) · matrix · diag(right). An empty vector stands for the identity.
Matrix rescaled(const std::vector<double>& left, Matrix matrix, const std::vector<double>& right);

/// The mutual information of the rows and the columns of a joint distribution that sums to 1.
double information_nats(const Matrix& joint);

/// P(S,X)
Matrix joint_of(const Source& source);

/// The source whose secrets are the rows of a joint distribution that sums to 1, less those of
/// probability zero. Its inputs are all the columns; one of probability zero has lifts of 1.
Source source_of(const Matrix& joint);

}  // namespace leakbound::dense
