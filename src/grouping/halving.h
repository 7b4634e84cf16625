// Divides rows between planned groups, by halving them again and again along their main axis. Each
// secret value is cut where the shapes of the two halves demand, so each half is a problem of its
// own. That is what lets threads share the work, and keeps its time in proportion to the rows.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "grouping/exchange.h"
#include "grouping/main_axis.h"

namespace leakbound {

/// Some rows, in order of their secret, and the groups that they are to form.
struct TablePiece {
  /// The number of each group's shape.
  std::span<const std::uint32_t> groups{};
  GroupRows rows{};
};

class Halver {
 public:
  /// The first two must outlive it.
  Halver(const GroupingRows& set, const std::vector<GroupShape>& shapes, SearchRandom random)
      : set_(set), shapes_(shapes), axis_(set.points), random_(random) {}

  /// Hands over pieces that are each one group, or have at most `most_rows`.
  void divide(TablePiece piece, std::size_t most_rows, const std::function<void(TablePiece)>& take);

 private:
  std::pair<TablePiece, TablePiece> halve(const TablePiece& piece);

  const GroupingRows& set_;
  const std::vector<GroupShape>& shapes_;
  MainAxis axis_;
  SearchRandom random_;
};

/// Reorders the groups, and cuts them into runs of nearby ones that each fit a block. The cuts
/// differ from call to call.
std::vector<std::span<GroupRows*>> cut_blocks(std::span<GroupRows*> groups, MainAxis& axis,
                                              SearchRandom& random);

}  // namespace leakbound
