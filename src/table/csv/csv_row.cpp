#include "table/csv/csv_row.h"

#include <algorithm>

namespace leakbound {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

/// The offset past the quote that closes the one at `opening`.
std::size_t end_of_quoted(std::string_view text, std::size_t opening) {
  std::size_t quote = text.find('"', opening + 1);
  while (quote != kNotFound && quote + 1 < text.size() && text[quote + 1] == '"') {
    quote = text.find('"', quote + 2);
  }
  return quote == kNotFound ? kNotFound : quote + 1;
}

std::size_t end_of_unquoted(std::string_view text, std::size_t offset, char separator) {
  const char also = separator == ' ' ? '\t' : separator;
  while (offset < text.size() && text[offset] != separator && text[offset] != also &&
         !is_line_end(text[offset])) {
    ++offset;
  }
  return offset;
}

std::size_t skip_padding(std::string_view text, std::size_t offset, char separator) {
  while (offset < text.size() &&
         (text[offset] == ' ' || (text[offset] == '\t' && separator != '\t'))) {
    ++offset;
  }
  return offset;
}

struct FoundCell {
  std::size_t begin = 0;
  /// kNotFound when a quote is not closed.
  std::size_t end = 0;
  /// Past the padding that is no part of the cell.
  std::size_t after = 0;
  bool quoted = false;
};

FoundCell find_cell(std::string_view text, std::size_t offset, char separator) {
  const std::size_t first = skip_padding(text, offset, separator);
  if (first < text.size() && text[first] == '"') {
    const std::size_t end = end_of_quoted(text, first);
    return {first, end, skip_padding(text, end, separator), true};
  }
  const std::size_t end = end_of_unquoted(text, first, separator);
  return separator == ' ' ? FoundCell{first, end, skip_padding(text, end, separator)}
                          : FoundCell{offset, end, end};
}

}  // namespace

bool is_empty_row(std::string_view text, char separator) {
  // 0x1a ends the files of some old Windows programs.
  return std::ranges::all_of(text, [separator](char c) {
    return c == separator || c == ' ' || c == '\t' || c == '\x1a' || is_line_end(c);
  });
}

ParsedRow parse_row(std::string_view text, std::size_t start, char separator,
                    std::size_t max_row_bytes, std::vector<CellSpan>& cells) {
  // Looking no further than the limit makes the verdict independent of how much text follows.
  const std::string_view window = text.substr(0, start + max_row_bytes + 1);
  const bool at_limit = window.size() - start > max_row_bytes;
  cells.clear();
  ParsedRow row;
  for (std::size_t offset = start;;) {
    const auto [begin, end, after, quoted] = find_cell(window, offset, separator);
    if (end == kNotFound) {
      return {at_limit ? RowStatus::kQuoteTooLong : RowStatus::kUnfinished, begin};
    }
    if (after == window.size()) {
      return {at_limit ? RowStatus::kTooLong : RowStatus::kUnfinished, start};
    }
    if (quoted) {
      row.lines += count_line_ends(window.substr(begin, end - begin));
    }
    if (++row.cells <= kMaxColumns) {
      cells.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end - begin)});
    }
    if (is_line_end(window[after])) {
      row.offset = skip_line_end(text, after);
      return row;
    }
    if (separator == ' ' ? after == end : window[after] != separator) {
      return {RowStatus::kTextAfterQuote, begin};
    }
    offset = separator == ' ' ? after : after + 1;
  }
}

std::string unquote(std::string_view cell) {
  if (!cell.starts_with('"')) {
    return std::string(cell);
  }
  std::string text;
  for (std::size_t i = 1; i + 1 < cell.size(); i += cell[i] == '"' ? 2 : 1) {
    text += cell[i];
  }
  return text;
}

}  // namespace leakbound
