#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "coding/bin_limits.h"
#include "table/read/pass.h"

namespace leakbound {

/// For one worker of a pass: replaces each cell of a binned column by the first that it met between
/// the same limits. Whatever it cannot read stays as it is, for the count to accept or refuse.
class StandIns {
 public:
  /// `place` is that of the column among the cells of a row. `limits` must outlive it.
  void add_column(std::size_t place, const BinLimits& limits);
  [[nodiscard]] bool has_columns() const { return !columns_.empty(); }

  /// Any weight is the last of a row's `width` cells. The result lasts until the next call.
  Rows replace(const OpenTable& file, const Rows& rows, std::size_t width);

 private:
  struct StandIn {
    /// In `cells_text_`. Empty until a cell is met.
    CellSpan cell{};
    std::string unit{};
  };

  struct Column {
    std::size_t place;
    const BinLimits* limits;
    BinValueReader reader;
    /// Below the first limit, at it, between it and the second, and so on.
    std::vector<StandIn> stand_ins;
  };

  /// Null when the cell must stay.
  const StandIn* find(const OpenTable& file, std::string_view raw, Column& column);

  std::vector<Column> columns_;
  std::string cells_text_;
  std::string text_;
  std::vector<CellSpan> cells_;
};

/// The text of a cell, or nothing for bytes that the count will refuse.
std::optional<std::string> text_if_readable(const OpenTable& file, std::string_view raw);

}  // namespace leakbound
