#include "model/dense.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/limits.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound::dense {
namespace {

// Admits probabilities that were written with ten digits.
constexpr double kSumTolerance = 1e-9;

void validate_entries(const Matrix& matrix, std::string_view name) {
  if (matrix.empty() || matrix[0].empty()) {
    throw InputError(fmt::format("{} is empty", name));
  }
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    if (matrix[row].size() != matrix[0].size()) {
      throw InputError(fmt::format("row {} of {} has {} entries, but row 1 has {}", row + 1, name,
                                   matrix[row].size(), matrix[0].size()));
    }
    for (std::size_t column = 0; column < matrix[row].size(); ++column) {
      const double entry = matrix[row][column];
      if (!std::isfinite(entry) || entry < 0) {
        throw InputError(
            fmt::format("row {}, column {} of {} is {}; it must be finite, and 0 or more", row + 1,
                        column + 1, name, entry));
      }
    }
  }
}

}  // namespace

Matrix normalised_joint(const Matrix& joint, std::string_view name) {
  validate_entries(joint, name);
  const std::vector<double> rows = row_sums(joint);
  const double total = std::accumulate(rows.begin(), rows.end(), 0.0);
  if (total == 0 || !std::isfinite(total)) {
    throw InputError(
        fmt::format("{} sums to {}; its sum must be positive and finite", name, total));
  }
  Matrix result = joint;
  for (auto& row : result) {
    for (double& entry : row) {
      entry /= total;
    }
  }
  return result;
}

void validate_channel(const Matrix& channel, std::size_t columns, std::string_view name) {
  validate_entries(channel, name);
  if (channel[0].size() != columns) {
    throw InputError(
        fmt::format("{} has {} columns, but needs {}", name, channel[0].size(), columns));
  }
  const std::vector<double> sums = column_sums(channel);
  for (std::size_t column = 0; column < columns; ++column) {
    if (std::abs(sums[column] - 1) > kSumTolerance) {
      throw InputError(fmt::format(
          "column {} of {} sums to {:.10g}; each column is a distribution, and must sum to 1",
          column + 1, name, sums[column]));
    }
  }
}

std::vector<double> row_sums(const Matrix& matrix) {
  std::vector<double> sums;
  sums.reserve(matrix.size());
  for (const auto& row : matrix) {
    sums.push_back(std::accumulate(row.begin(), row.end(), 0.0));
  }
  return sums;
}

std::vector<double> column_sums(const Matrix& matrix) {
  return product({std::vector<double>(matrix.size(), 1)}, matrix)[0];
}

Matrix transposed(const Matrix& matrix) {
  Matrix result(matrix[0].size(), std::vector<double>(matrix.size()));
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    for (std::size_t column = 0; column < result.size(); ++column) {
      result[column][row] = matrix[row][column];
    }
  }
  return result;
}

Matrix product(const Matrix& a, const Matrix& b) {
  Matrix result(a.size(), std::vector<double>(b[0].size()));
  for (std::size_t row = 0; row < a.size(); ++row) {
    for (std::size_t k = 0; k < b.size(); ++k) {
      for (std::size_t column = 0; column < b[k].size(); ++column) {
        result[row][column] += a[row][k] * b[k][column];
      }
    }
  }
  return result;
}

std::vector<double> product(const Matrix& a, const std::vector<double>& x) {
  std::vector<double> result;
  result.reserve(a.size());
  for (const auto& row : a) {
    result.push_back(std::inner_product(row.begin(), row.end(), x.begin(), 0.0));
  }
  return result;
}

Matrix rescaled(const std::vector<double>& left, Matrix matrix, const std::vector<double>& right) {
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    for (std::size_t column = 0; column < matrix[row].size(); ++column) {
      matrix[row][column] *= (left.empty() ? 1 : left[row]) * (right.empty() ? 1 : right[column]);
    }
  }
  return matrix;
}

double information_nats(const Matrix& joint) {
  const std::vector<double> rows = row_sums(joint);
  const std::vector<double> columns = column_sums(joint);
  double nats = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const double mass = joint[row][column];
      nats += mass > 0 ? mass * std::log(mass / rows[row] / columns[column]) : 0;
    }
  }
  return std::max(nats, 0.0);
}

Matrix joint_of(const Source& source) {
  Matrix joint(source.secrets(), std::vector<double>(source.inputs()));
  for (std::size_t x = 0; x < source.inputs(); ++x) {
    for (const auto& [s, lift] : source.lifts[x]) {
      joint[s][x] = lift * source.secret_prior[s] * source.mass[x];
    }
  }
  return joint;
}

Source source_of(const Matrix& joint) {
  Source source;
  source.mass = column_sums(joint);
  source.lifts.resize(source.inputs());
  for (const auto& row : joint) {
    const double prior = std::accumulate(row.begin(), row.end(), 0.0);
    if (prior == 0) {
      continue;
    }
    const auto s = static_cast<std::uint32_t>(source.secrets());
    source.secret_prior.push_back(prior);
    for (std::size_t x = 0; x < row.size(); ++x) {
      if (row[x] > 0) {
        source.lifts[x].push_back({s, row[x] / source.mass[x] / prior});
      } else if (source.mass[x] == 0) {
        source.lifts[x].push_back({s, 1});
      }
    }
  }
  return source;
}

}  // namespace leakbound::dense

namespace leakbound {
namespace {

std::map<Cells, std::size_t> numbered_values(const Counts& counts, const Columns& columns) {
  std::map<Cells, std::size_t> numbers;
  for (const auto& [cells, weight] : counts.select(columns)) {
    numbers.emplace_hint(numbers.end(), cells, numbers.size());
  }
  return numbers;
}

}  // namespace

Matrix joint_of(const Counts& counts, const Columns& secret, const Columns& useful) {
  validate_roles(secret, useful);
  const auto rows = numbered_values(counts, secret);
  const auto columns = numbered_values(counts, useful);
  if (rows.empty()) {
    throw InputError("the table has no rows of positive weight");
  }
  if (rows.size() * columns.size() > kMaxMatrixCells) {
    throw InputError(fmt::format("a matrix of {} by {} is past the limit of {} cells", rows.size(),
                                 columns.size(), kMaxMatrixCells));
  }
  const auto secret_positions = find_columns(counts.columns(), secret);
  const auto useful_positions = find_columns(counts.columns(), useful);
  const double total = counts.total().to_double();
  Matrix joint(rows.size(), std::vector<double>(columns.size()));
  for (const auto& [cells, weight] : counts) {
    joint[rows.at(pick(cells, secret_positions))][columns.at(pick(cells, useful_positions))] +=
        weight.to_double() / total;
  }
  return joint;
}

Counts counts_of(const Matrix& joint) {
  Counts counts({"S", "Y"});
  for (std::size_t s = 0; s < joint.size(); ++s) {
    if (joint[s].size() != joint[0].size()) {
      throw InputError(fmt::format("row {} of the matrix has {} entries, but row 1 has {}", s + 1,
                                   joint[s].size(), joint[0].size()));
    }
    for (std::size_t y = 0; y < joint[s].size(); ++y) {
      const double entry = joint[s][y];
      if (!std::isfinite(entry) || entry < 0) {
        throw InputError(
            fmt::format("row {}, column {} of the matrix is {}; it must be finite, and 0 or more",
                        s + 1, y + 1, entry));
      }
      counts.add({numbered_value(s, joint.size()), numbered_value(y, joint[s].size())},
                 Weight::parse(fmt::format("{}", std::abs(entry))));
    }
  }
  if (counts.size() == 0) {
    throw InputError("the matrix has no positive entry");
  }
  return counts;
}

}  // namespace leakbound
