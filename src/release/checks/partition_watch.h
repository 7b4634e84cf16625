#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "leakbound/arrow.h"
#include "leakbound/counts.h"
#include "release/checks/partition_counts.h"
#include "release/route/router.h"

namespace leakbound {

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
