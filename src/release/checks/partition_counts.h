#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "leakbound/counts.h"

namespace leakbound {

/// The most that the chance of a warning about randomly dealt rows can be, over all the columns.
inline constexpr double kPartitionFalseAlarms = 0.005;

/// Notices when the partitions of a table follow a column. A release that keeps the partitions, or
/// their order, then tells what the mechanism was to hide. Its memory grows with the combinations
/// that each partition holds, and not with the rows.
class PartitionCounts {
 public:
  /// `columns` is the number of secret and useful columns.
  explicit PartitionCounts(std::size_t columns) : columns_(columns) {}

  /// The number by which add() knows the rows with these cells, one for each column. The kept cells
  /// are published, so only the deal among rows that share them matters.
  std::size_t kind_of(const Cells& kept, const Cells& cells);
  void add(std::uint64_t partition, std::size_t kind, std::uint64_t rows);

  /// The positions of the columns that the partitions follow. With `groups`, partition p counts as
  /// partition groups[p]. For randomly dealt rows there is none, but for a chance of
  /// `false_alarms`.
  [[nodiscard]] std::vector<std::size_t> followed(double false_alarms = kPartitionFalseAlarms,
                                                  std::span<const std::uint64_t> groups = {}) const;

 private:
  struct Entry {
    std::uint64_t partition;
    std::size_t kind;
    std::uint64_t rows;
  };

  [[nodiscard]] double evidence(std::size_t column, std::span<const std::uint64_t> groups) const;

  std::size_t columns_;
  /// By the kept cells, then the others.
  std::map<std::pair<Cells, Cells>, std::size_t> kinds_;
  std::vector<Entry> entries_;
};

}  // namespace leakbound
