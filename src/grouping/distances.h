// The distances within one block of rows, which is where the time of a grouping goes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "grouping/points.h"

namespace leakbound {

/// The most rows that are worked on together. Their distances should fit the processor's cache.
inline constexpr std::size_t kBlockRows = 1024;
/// How many of a row's nearest groups are listed.
inline constexpr std::size_t kNearGroups = 8;

/// A row's position in its block.
using Seat = std::uint16_t;

/// The distance between every two rows of a block, and from each row to each group of them. It is
/// the sum over the columns, or 65,535 if that is less.
class Distances {
 public:
  /// Starts on a new block, in the same memory. There may be at most kBlockRows.
  void measure(const Points& points, std::span<const std::uint32_t> rows);
  /// To each seat.
  [[nodiscard]] std::span<const std::uint16_t> from_seat(Seat seat) const {
    return {table_.data() + seat * stride_, rows_};
  }
  /// Stands for no row. It is at no distance from any.
  [[nodiscard]] Seat empty_seat() const { return static_cast<Seat>(rows_); }

  /// Sets the members of a group. Groups are numbered from zero.
  void sum_by_group(std::size_t group, std::span<const Seat> members);
  /// For each seat, the sum of its distances to the members.
  [[nodiscard]] std::span<const std::int32_t> to_group(std::size_t group) const {
    return {sums_.data() + group * stride_, rows_};
  }
  /// Moves `seat` between two groups, and `back`, which may be the empty seat, the other way.
  void trade(Seat seat, std::size_t from, std::size_t to, Seat back);

  /// `per_member` is one over the size of each group.
  void find_nearest_groups(std::span<const float> per_member);
  /// By mean distance, as it was last found. `rank` must be below kNearGroups, and below the number
  /// of groups.
  [[nodiscard]] std::size_t nearest_group(Seat seat, std::size_t rank) const {
    return static_cast<std::size_t>(nearest_[rank * stride_ + seat]);
  }

 private:
  std::size_t rows_ = 0;
  /// The rows, and padding to a whole number of vectors.
  std::size_t stride_ = 0;
  /// The points, column after column.
  std::vector<std::uint8_t> by_column_;
  std::vector<std::uint16_t> table_;
  std::vector<std::int32_t> sums_;
  std::vector<std::int32_t> nearest_;
};

}  // namespace leakbound
