#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace leakbound {

/// Vector code reads whole blocks, so this many bytes must be readable after a text.
inline constexpr std::size_t kTextPadding = 64;

/// Where the cells and rows of a text end. The vectors only grow, so their tails are stale.
struct CsvIndex {
  /// The offset of each separator and line end outside quotes.
  std::vector<std::uint32_t> cell_ends;
  /// For each row, how many cells end in it and before it.
  std::vector<std::uint32_t> row_ends;
  std::size_t rows = 0;
};

/// Indexes the rows from `start` on, with the widest vectors that the processor has. Stops before
/// the first row that is not simple: one with a line end in quotes, or a quote that neither opens,
/// closes nor is doubled. Those are left to parse_row().
void index_simple_rows(std::string_view text, std::size_t start, char separator, CsvIndex& index);

}  // namespace leakbound
