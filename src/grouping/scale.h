// Whether a column's values have an order, and where each of them stands.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "grouping/points.h"
#include "leakbound/coding.h"
#include "model/held_column.h"

namespace leakbound {

/// What a column is taken for. A wrong guess makes worse groups, and never weakens the bound.
struct ColumnScale {
  enum class Kind { kCategories, kNumbers, kDates, kBins };
  /// The rank of a cell that is no number, date or bin, such as "NA".
  static constexpr std::uint32_t kUnranked = std::numeric_limits<std::uint32_t>::max();

  Kind kind = Kind::kCategories;
  /// For each value, how many others come before it. Categories go from the commonest down.
  std::vector<std::uint32_t> ranks{};
  /// For each value, its byte in Points.
  std::vector<std::uint8_t> places{};
  /// Whether near values count as alike. A dozen numbers or fewer are more often codes than
  /// amounts.
  bool is_ranked = false;
  /// Whether another notation reads as many cells, and some of them otherwise, as with 01/02/2020.
  bool is_order_in_doubt = false;
};

/// `bins` are the labels of a binned column, in order. `rules` may settle the notation.
ColumnScale scale_of(const HeldColumn& column, const CodingRules& rules, const Cells& bins = {});

/// The given rows, in that order.
Points points_of(std::span<const HeldColumn> columns, std::span<const ColumnScale> scales,
                 std::span<const std::uint32_t> rows);

}  // namespace leakbound
