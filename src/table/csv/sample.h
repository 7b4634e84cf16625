#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace leakbound {

/// A row near one end of a file, as evidence for guesses. It points into the text.
struct SampleRow {
  /// The offsets of its start, and of the line after it.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// Trimmed, and without their outer quotes.
  std::vector<std::string_view> cells{};
  /// The number of cells, or zero when the row breaks the grammar.
  std::size_t width = 0;
  /// How many cells are not empty, and how many there are up to the last such.
  std::size_t filled = 0;
  std::size_t used = 0;
  /// A quote inside an unquoted cell is allowed, but hints at the wrong separator.
  bool has_stray_quote = false;

  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }
};

using Sample = std::span<const SampleRow>;

inline constexpr std::size_t kSampleRows = 200;

/// Up to `most` rows from `start` on, without blank lines or, unless they are kept, empty rows.
std::vector<SampleRow> sample_rows(std::string_view text, std::size_t start, char separator,
                                   bool keep_empty_rows = false, std::size_t most = kSampleRows);

/// The commonest width from `least` up, the widest among equals. Zero when there is none.
std::size_t usual_width(Sample rows, std::size_t least);

/// Whether the column has numbers and nothing else, besides marks for a missing value.
bool is_numeric_column(Sample rows, std::size_t column);
bool marks_missing(std::string_view cell);

/// Whether the first row could name the columns of the others: it has no gap after its first cell,
/// no number, and no cell that recurs below.
bool could_be_header(Sample rows);
/// Whether it also stands out from them, above numbers or above values that all recur.
bool is_surely_header(Sample rows);

}  // namespace leakbound
