#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace leakbound {

/// Bounds the memory that one row can take, even when a quote is never closed.
inline constexpr std::size_t kMaxRowBytes = std::size_t{8} << 20U;
inline constexpr std::size_t kMaxColumns = 100'000;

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
  kRagged,  ///< Set by callers that know how many cells a row must have.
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

std::size_t count_line_ends(std::string_view text);

/// Parses the row at `start`, and so defines the grammar: RFC 4180, with any line end, where a
/// quote is special only at the start of a cell. `cells` gets the first kMaxColumns cells.
ParsedRow parse_row(std::string_view text, std::size_t start, char separator,
                    std::size_t max_row_bytes, std::vector<CellSpan>& cells);

/// The text of a cell that parse_row() accepted.
std::string unquote(std::string_view cell);

}  // namespace leakbound
