// Improves some nearby groups, by having them exchange rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "base/mixing.h"
#include "grouping/distances.h"
#include "grouping/shapes.h"

namespace leakbound {

/// The rows of one group.
using GroupRows = std::vector<std::uint32_t>;

/// Rows that share their kept cells, and so may share a group.
struct GroupingRows {
  Points points;
  /// The secret value of each row, numbered as in `rule`.
  std::vector<std::uint32_t> secrets;
  ShapeRule rule;

  [[nodiscard]] GroupRows all() const {
    GroupRows rows(secrets.size());
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
  }
};

/// Of a larger group, only so many rows take part at a time.
inline constexpr std::size_t kMostRowsOfGroup = 128;

/// Lowers the sum over the rows of their mean distance to the rows of their group, which is how far
/// permuting within groups is expected to move them. Every group keeps an allowed shape. It is one
/// step of simulated annealing: `heat` says how much worse a trade may make the groups, and at 0
/// none may. At most kBlockRows may take part. `room` is only memory to work in.
void exchange_rows(const GroupingRows& rows, std::span<GroupRows* const> groups, double heat,
                   SearchRandom random, Distances& room);

}  // namespace leakbound
