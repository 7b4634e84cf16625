#include "solver/tables.h"

#include <cmath>
#include <vector>

namespace leakbound {
namespace {

using Column = std::vector<std::uint64_t>;  // By secret value, then by target value.

Column next_column(const TableShape& shape, const std::vector<Column>& earlier,
                   std::mt19937_64& random) {
  enum Kind { kCopy, kNearCopy, kSumOfTwo, kSparse, kSparser, kFull };
  const std::uint64_t kind = shape.degenerate ? random() % (kFull + 2) : kFull + 0U;
  if (kind <= kSumOfTwo && !earlier.empty()) {
    Column column = earlier[random() % earlier.size()];
    const Column other = kind == kSumOfTwo ? earlier[random() % earlier.size()] : column;
    for (std::size_t k = 0; k < column.size(); ++k) {
      column[k] += other[k];
    }
    column[random() % column.size()] += kind == kNearCopy ? 1 : 0;
    return column;
  }
  Column column(shape.secrets * shape.targets);
  for (std::size_t s = 0; s < shape.secrets; ++s) {
    const bool is_empty =
        (kind == kSparse && random() % 3 == 0) || (kind == kSparser && random() % 4 > 0);
    for (std::size_t t = 0; t < shape.targets && !is_empty; ++t) {
      column[s * shape.targets + t] =
          std::llround(std::pow(shape.largest_count, static_cast<double>(random() % 1000) / 1000));
    }
  }
  column[random() % column.size()] += 1;
  return column;
}

}  // namespace

Counts random_table(const TableShape& shape, std::mt19937_64& random) {
  std::vector<Column> columns;
  Counts counts({"s", "y", "t"});
  for (std::size_t y = 0; y < shape.useful; ++y) {
    columns.push_back(next_column(shape, columns, random));
    for (std::size_t k = 0; k < columns[y].size(); ++k) {
      counts.add(
          {std::to_string(k / shape.targets), std::to_string(y), std::to_string(k % shape.targets)},
          Weight(columns[y][k]));
    }
  }
  return counts;
}

Counts table_of(const std::vector<std::vector<std::uint64_t>>& counts) {
  Counts table({"s", "y"});
  for (std::size_t s = 0; s < counts.size(); ++s) {
    for (std::size_t y = 0; y < counts[s].size(); ++y) {
      table.add({std::to_string(s), std::to_string(y)}, Weight(counts[s][y]));
    }
  }
  return table;
}

Problem problem_of(const std::string& criterion, double epsilon, Access access, bool with_target) {
  Problem problem{.secret = {"s"},
                  .useful = {"y"},
                  .criterion = {.name = criterion, .epsilon = epsilon},
                  .access = access};
  if (criterion == "alpha-lift") {
    problem.criterion.alpha = 3;
  }
  if (with_target) {
    problem.target = {"t"};
  }
  return problem;
}

}  // namespace leakbound
