#include "table/csv_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "leakbound/error.h"
#include "table/columns.h"
#include "table/file_kind.h"
#include "table/separator.h"

namespace leakbound {
namespace {

constexpr std::size_t kSampleBytes = std::size_t{64} << 10U;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

void validate_separator(char separator) {
  const auto byte = static_cast<unsigned char>(separator);
  if (byte == 0 || byte >= 0x80 || separator == '"' || is_line_end(separator)) {
    throw InputError(fmt::format(
        "the separator cannot be {}: it must be an ASCII character, and no quote or line end",
        separator_name(separator)));
  }
}

std::string cells_in_words(std::size_t count) {
  return fmt::format("{} cell{}", count, count == 1 ? "" : "s");
}

}  // namespace

CsvFile::CsvFile(Table table, const ReadSettings& settings)
    : table_(std::move(table)), settings_(settings), input_(table_.path) {
  if (table_.separator) {
    validate_separator(*table_.separator);
  }
  std::size_t bytes = kSampleBytes;
  while (!read_first_row(bytes)) {
    bytes *= 4;
  }
}

bool CsvFile::read_first_row(std::size_t bytes) {
  std::string text(bytes, '\0');
  text.resize(input_.read_at(0, text));
  if (const auto verdict = why_not_text(text)) {
    refuse(*verdict);
  }
  const bool whole_file = text.size() < bytes;
  if (whole_file && !text.ends_with('\n')) {
    text += '\n';
  }
  const std::size_t origin = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  const std::size_t start = std::min(text.find_first_not_of("\r\n", origin), text.size());
  if (start == text.size() && whole_file) {
    refuse("is empty");
  }
  if (start > kMaxRowBytes) {
    refuse(fmt::format("begins with more than {} bytes of blank lines", kMaxRowBytes));
  }

  const std::string separators = table_.separator
                                     ? std::string(1, *table_.separator)
                                     : likely_separators(std::string_view(text).substr(start));
  layout_.separator = separators.front();
  std::vector<CellSpan> cells;
  const ParsedRow row = parse_row(text, start, layout_.separator, settings_.max_row_bytes, cells);
  // A CR at the very end may be half of a CRLF.
  if (!whole_file && (row.status == RowStatus::kUnfinished || row.offset == text.size())) {
    return false;
  }
  if (row.status != RowStatus::kComplete) {
    refuse_row(row, text, 1);
  }
  if (separators.size() > 1) {
    refuse(fmt::format("could be separated by {} or by {}; choose with --sep",
                       separator_name(separators[0]), separator_name(separators[1])));
  }
  if (row.cells > kMaxColumns) {
    refuse(fmt::format("has {} columns, and the limit is {}", row.cells, kMaxColumns));
  }
  name_columns(text, cells);
  rows_offset_ = table_.header ? row.offset : origin;
  rows_line_ = 1 + count_line_ends(std::string_view(text).substr(0, rows_offset_));
  return true;
}

void CsvFile::name_columns(std::string_view text, const std::vector<CellSpan>& first_row) {
  for (const CellSpan& cell : first_row) {
    std::string name = table_.header ? unquote(text.substr(cell.begin, cell.size))
                                     : std::to_string(layout_.columns.size() + 1);
    if (!is_utf8(name)) {
      header_is_utf8_ = false;
      name = printable(name);
    }
    layout_.columns.push_back(std::move(name));
  }
}

std::vector<std::size_t> CsvFile::find(const Columns& wanted) const {
  std::vector<std::size_t> positions;
  for (const std::string& name : wanted) {
    if (!table_.header && !has_column(layout_.columns, name)) {
      // The nearest number would be no help, and a stray first line is the likelier cause.
      refuse(fmt::format(
          "has no column {}: without a header, columns go by number, and its first row has {} (the "
          "separator is {})",
          in_quotes(name), cells_in_words(layout_.columns.size()),
          separator_name(layout_.separator)));
    }
    try {
      positions.push_back(find_columns(layout_.columns, {name}).front());
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}{}", in_quotes(table_.path.native()), error.what(),
                                   has_column(layout_.columns, name) ? "" : unknown_column_hint()));
    }
  }
  return positions;
}

std::string CsvFile::unknown_column_hint() const {
  if (!header_is_utf8_) {
    return " (the header is not UTF-8; save the file as UTF-8)";
  }
  // A title above the header reads as one name, which a spreadsheet follows with empty ones.
  if (layout_.columns.size() == 1 || layout_.columns[1].empty()) {
    return " (the table must start on the first line; if it does, give its separator with --sep)";
  }
  return "";
}

void CsvFile::refuse(std::string_view predicate) const {
  throw InputError(fmt::format("{} {}", in_quotes(table_.path.native()), predicate));
}

void CsvFile::refuse_line(std::uint64_t line, std::string_view reason) const {
  throw InputError(fmt::format("{}, line {}: {}", in_quotes(table_.path.native()), line, reason));
}

void CsvFile::refuse_row(const ParsedRow& row, std::string_view text,
                         std::uint64_t first_line) const {
  const std::uint64_t line = first_line + count_line_ends(text.substr(0, row.offset));
  switch (row.status) {
    case RowStatus::kRagged:
      refuse_line(line,
                  fmt::format("the row has {}, but the {} has {} (the separator is {})",
                              cells_in_words(row.cells), table_.header ? "header" : "first row",
                              layout_.columns.size(), separator_name(layout_.separator)));
    case RowStatus::kTextAfterQuote:
      refuse_line(line,
                  "a quoted cell starts here and has text after its closing quote; a quote is "
                  "missing, or one inside the cell must be doubled");
    case RowStatus::kQuoteTooLong:
      refuse_line(line, fmt::format("a quote opens here and is not closed within {} bytes, the "
                                    "limit on a row",
                                    settings_.max_row_bytes));
    case RowStatus::kTooLong:
      refuse_line(line, fmt::format("the row is longer than the limit of {} bytes",
                                    settings_.max_row_bytes));
    default:
      refuse_line(line, "a quote opens here and is never closed");
  }
}

bool CsvFile::has(const Columns& wanted) const { return has_columns(layout_.columns, wanted); }

std::string CsvFile::cell_text(std::string_view raw) const { return unquote(raw); }

}  // namespace leakbound
