#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "leakbound/arrow.h"
#include "leakbound/counts.h"
#include "release/route/router.h"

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

/// The columns that neither order nor partitions should follow: the secret ones, if the table has
/// them, and the useful ones.
Columns watched_columns(const Router& router);
/// Those columns' cells, coded. Rows outside the guarantee count as one value.
Cells watched_cells(const Router& router, const RowKind& kind);

/// Counts the rows of each part of a table as a release reads them.
class PartitionWatch {
 public:
  using KindOfTuple = std::function<const RowKind&(std::size_t tuple)>;

  /// The router must outlive it. With fewer than two parts it does nothing.
  PartitionWatch(std::vector<TablePart> parts, const Router& router, std::size_t workers);

  /// Takes the next rows of the table, as the numbers that a worker's Tally gave them.
  void add_rows(std::size_t worker, std::span<const std::size_t> tuples, const KindOfTuple& kind);

  /// The secret and useful columns that the files, or their folders, follow.
  [[nodiscard]] Columns followed() const;

 private:
  std::size_t number_of(const RowKind& kind);
  void end_full_parts();

  std::vector<TablePart> parts_;
  const Router& router_;
  /// The secret columns that the table has, then the useful ones.
  Columns columns_;
  PartitionCounts counts_;
  /// The kind in `counts_`, by worker and tuple.
  std::vector<std::vector<std::size_t>> kinds_;
  // The rest are about the current part.
  std::size_t part_ = 0;
  std::uint64_t rows_ = 0;
  std::vector<std::uint64_t> rows_by_kind_;
  std::vector<std::size_t> seen_kinds_;
};

}  // namespace leakbound
