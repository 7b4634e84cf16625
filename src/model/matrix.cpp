#include "leakbound/matrix.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <string>

#include "base/limits.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/numbered_value.h"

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
