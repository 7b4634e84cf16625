#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace leakbound {

/// Vector code reads whole blocks, so this many bytes must be readable after a text.
inline constexpr std::size_t kTextPadding = 64;

/// Short enough for 16-bit offsets, and for the index to stay in the processor's cache.
inline constexpr std::size_t kMostIndexedBytes = std::size_t{32} << 10U;

/// Where the cells and rows of a text end. Entries beyond the last row mean nothing.
struct CsvIndex {
  /// Every byte may end a cell and a row, and the last block writes spare entries after them.
  static constexpr std::size_t kEntries = kMostIndexedBytes + kTextPadding;

  /// The offset of each separator and line end outside quotes.
  std::vector<std::uint16_t> cell_ends = std::vector<std::uint16_t>(kEntries);
  /// For each row, how many cells end in it and before it.
  std::vector<std::uint16_t> row_ends = std::vector<std::uint16_t>(kEntries);
  std::size_t rows = 0;
  /// The offset of each line end inside quotes.
  std::vector<std::uint16_t> quoted_line_ends;
};

/// Indexes the rows within the first kMostIndexedBytes of `text`, with the widest vectors that the
/// processor has. Stops before the first row that is not simple: one with a quote that neither
/// opens, closes nor is doubled. Those are left to parse_row().
void index_simple_rows(std::string_view text, char separator, CsvIndex& index);

}  // namespace leakbound
