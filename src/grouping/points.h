// Rows as points, and how far apart they are.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

namespace leakbound {

/// The distance for a changed category, and the most that any one column adds.
inline constexpr std::uint8_t kColumnDistance = 40;
/// Numbers and dates stand at their ranks, scaled from 0 to this. Two that are a fifth of the table
/// apart therefore count as a changed category.
inline constexpr std::uint8_t kLastRankPlace = 5 * kColumnDistance;
/// The cells among them that are neither, such as "NA", stand here, far from all the rest.
inline constexpr std::uint8_t kUnrankedPlace = 255;

/// A byte for each cell of some rows: its place on a scale, or else which category it is.
struct Points {
  std::size_t columns = 0;
  /// So many columns, which come first, have scales.
  std::size_t ranked_columns = 0;
  /// Row after row.
  std::vector<std::uint8_t> bytes{};

  [[nodiscard]] std::span<const std::uint8_t> operator[](std::size_t row) const {
    return {bytes.data() + row * columns, columns};
  }

  /// The sum over the columns. Distances has the quick way to the same numbers.
  [[nodiscard]] std::size_t distance(std::size_t first, std::size_t second) const {
    std::size_t sum = 0;
    for (std::size_t column = 0; column < columns; ++column) {
      const int apart = std::abs((*this)[first][column] - (*this)[second][column]);
      sum += column < ranked_columns || apart == 0 ? std::min<int>(apart, kColumnDistance)
                                                   : kColumnDistance;
    }
    return sum;
  }
};

}  // namespace leakbound
