#include "table/separator.h"

#include <cstddef>
#include <vector>

#include "base/text.h"
#include "table/csv_scanner.h"

namespace leakbound {
namespace {

/// Those that occur outside quotes in the first row. A quote may open after any of them.
std::string separators_in_first_row(std::string_view sample) {
  std::string found;
  bool quoted = false;
  bool quote_is_special = true;
  for (const char c : sample) {
    if (c == '"' && quote_is_special) {
      quoted = !quoted;
    } else if (!quoted) {
      if (is_line_end(c)) {
        break;
      }
      quote_is_special = kDetectedSeparators.find(c) != std::string_view::npos;
      if (quote_is_special && found.find(c) == std::string::npos) {
        found += c;
      }
    }
  }
  return found;
}

/// How much of the sample reads as rows that are as wide as the first.
std::size_t bytes_that_fit(std::string_view sample, char separator) {
  std::vector<CellSpan> cells;
  const ParsedRow first = parse_row(sample, 0, separator, kMaxRowBytes, cells);
  if (first.status != RowStatus::kComplete) {
    return first.status == RowStatus::kUnfinished ? 1 : 0;
  }
  return CsvScanner(separator, first.cells, {}, {.vectorised = false}).scan(sample).bytes;
}

}  // namespace

std::string likely_separators(std::string_view sample) {
  std::string candidates = separators_in_first_row(sample);
  if (candidates.size() <= 1) {
    return candidates.empty() ? "," : candidates;
  }
  std::string best;
  std::size_t most_bytes = 0;
  for (const char candidate : candidates) {
    const std::size_t bytes = bytes_that_fit(sample, candidate);
    if (bytes > most_bytes) {
      most_bytes = bytes;
      best.clear();
    }
    if (bytes == most_bytes) {
      best += candidate;
    }
  }
  return best;
}

std::string separator_name(char separator) {
  switch (separator) {
    case ',':
      return "comma";
    case ';':
      return "semicolon";
    case '\t':
      return "tab";
    case '|':
      return "pipe";
    default:
      return in_quotes(std::string_view(&separator, 1));
  }
}

}  // namespace leakbound
