#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "leakbound/counts.h"

namespace leakbound {

/// Notices a table that is sorted or grouped by some columns. A release keeps the order of the
/// rows, so there a row's position tells what the mechanism was to hide.
class RowOrder {
 public:
  /// Watches `columns`, which are among the `counted` ones of a Tally.
  RowOrder(const Columns& counted, Columns columns, std::size_t workers);

  /// Call with each tuple that a worker numbers, in order of number.
  void add_tuple(std::size_t worker, const Cells& cells);
  /// Takes a worker's numbers for a run of neighbouring rows.
  void add_rows(std::size_t worker, std::span<const std::size_t> tuples);

  /// Whether neighbours differ less than half as often as they would after a shuffle.
  [[nodiscard]] bool is_grouped(const Counts& counts) const;
  [[nodiscard]] const Columns& columns() const { return columns_; }

 private:
  struct Share {
    /// Of the watched cells, by tuple number.
    std::vector<std::size_t> hashes;
    std::uint64_t neighbours = 0;
    std::uint64_t changes = 0;
  };

  Columns columns_;
  std::vector<std::size_t> positions_;
  std::vector<Share> shares_;
};

}  // namespace leakbound
