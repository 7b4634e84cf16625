#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "base/text.h"

namespace leakbound {

/// Bounds the memory that one row can take, even when a quote is never closed.
inline constexpr std::size_t kMaxRowBytes = std::size_t{8} << 20U;

/// Where a cell lies in a text, with its quotes if it has any.
struct CellSpan {
  std::uint32_t begin = 0;
  std::uint32_t size = 0;
};

enum class RowStatus {
  kComplete,
  kUnfinished,  ///< The text ends inside the row.
  kTextAfterQuote,
  kQuoteTooLong,  ///< The limit on a row was reached inside quotes.
  kTooLong,
  kRagged,      ///< Set by callers that know how many cells a row must have.
  kRowsInCell,  ///< Set by find_rows_in_cell(), which gives the offset and the lines of that cell.
};

struct ParsedRow {
  RowStatus status = RowStatus::kComplete;
  /// For a complete row, the offset past its line end. Otherwise, where the trouble starts.
  std::size_t offset = 0;
  std::size_t cells = 0;
  /// The number of physical lines, which quoted line ends raise above one.
  std::size_t lines = 1;
};

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// The offset past the LF, CRLF or lone CR at `offset`.
constexpr std::size_t skip_line_end(std::string_view text, std::size_t offset) {
  const bool crlf = text[offset] == '\r' && offset + 1 < text.size() && text[offset + 1] == '\n';
  return offset + (crlf ? 2 : 1);
}

constexpr bool can_separate(char c) {
  return c != 0 && static_cast<unsigned char>(c) < 0x80 && c != '"' && !is_line_end(c);
}

/// Whether the text holds nothing but separators, padding and line ends.
bool is_empty_row(std::string_view text, char separator);

/// Parses the row at `start`, and so defines the grammar: RFC 4180, with any line end, where a
/// quote is special only at the start of a cell, and padding around a quoted cell is no part of
/// it. A space as the separator stands for any run of spaces and tabs between two cells. `cells`
/// gets the first kMaxColumns cells.
ParsedRow parse_row(std::string_view text, std::size_t start, char separator,
                    std::size_t max_row_bytes, std::vector<CellSpan>& cells);

/// The text of a cell that parse_row() accepted.
std::string unquote(std::string_view cell);

/// Leaves doubled quotes doubled, which is enough for a number or a guess.
constexpr std::string_view without_outer_quotes(std::string_view cell) {
  return cell.starts_with('"') ? cell.substr(1, cell.size() - 2) : cell;
}

}  // namespace leakbound
