#include "table/csv/csv_scanner.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/cell_text.h"
#include "table/csv/stray_quotes.h"

namespace leakbound {
namespace {

/// The first byte settles it for nearly every row.
bool has_content(std::string_view row, char separator) {
  return (!row.empty() && static_cast<unsigned char>(row[0]) > ' ' && row[0] != separator) ||
         !is_empty_row(row, separator);
}

}  // namespace

CsvScanner::CsvScanner(char separator, const RowShape& shape, std::vector<std::size_t> wanted,
                       const ReadSettings& settings)
    : separator_(separator), shape_(shape), wanted_(std::move(wanted)), settings_(settings) {}

const Scan& CsvScanner::scan(std::string_view text) {
  scan_.cells.clear();
  scan_.bytes = 0;
  scan_.lines = 0;
  scan_.empty_rows = 0;
  scan_.stopped_at.reset();
  while (scan_.bytes < text.size() && !scan_.stopped_at) {
    if (!settings_.vectorised || separator_ == ' ' || !take_simple_rows(text)) {
      take_one_row(text);
    }
  }
  return scan_;
}

/// Stops before any row that is wrong, so that only take_one_row() ever finds a fault.
bool CsvScanner::take_simple_rows(std::string_view text) {
  const std::size_t origin = scan_.bytes;
  text.remove_prefix(origin);
  index_simple_rows(text, separator_, index_);
  if (index_.rows == 0) {
    return false;
  }
  const std::size_t most_rows = index_.row_ends[index_.rows - 1] / shape_.columns;
  const std::size_t filled = scan_.cells.size();
  scan_.cells.resize(filled + most_rows * wanted_.size());

  CellSpan* out = scan_.cells.data() + filled;
  const std::uint16_t* const cell_ends = index_.cell_ends.data();
  const std::span<const std::size_t> wanted = wanted_;
  const std::size_t width = shape_.cells;
  const std::size_t spare = shape_.must_be_empty;
  const char separator = separator_;
  // A row with a line end inside quotes is left to judge_row(), which looks for stray quotes.
  const auto& quoted = index_.quoted_line_ends;
  auto next_quoted = quoted.begin();
  const auto quoted_line_end_from = [&](std::size_t offset) -> std::size_t {
    next_quoted = std::find_if(next_quoted, quoted.end(), [&](auto at) { return at >= offset; });
    return next_quoted == quoted.end() || shape_.allow_rows_in_cells ? text.size() : *next_quoted;
  };
  std::size_t quoted_line_end = quoted_line_end_from(0);
  std::size_t start = 0;
  std::size_t cells_before = 0;
  std::size_t row = 0;
  for (; row < index_.rows; ++row) {
    const std::uint16_t* ends = cell_ends + cells_before;
    const std::size_t cells = index_.row_ends[row] - cells_before;
    const std::size_t line_end = ends[cells - 1];
    if (cells == width && line_end < quoted_line_end &&
        line_end - start <= settings_.max_row_bytes &&
        (spare == 0 || line_end - ends[cells - 1 - spare] == spare) &&
        has_content({text.data() + start, line_end - start}, separator)) [[likely]] {
      for (const std::size_t column : wanted) {
        const std::size_t begin = column == 0 ? start : std::size_t{ends[column - 1]} + 1;
        *out++ = {static_cast<std::uint32_t>(origin + begin),
                  static_cast<std::uint32_t>(ends[column] - begin)};
      }
    } else {
      ParsedRow parsed;
      const Verdict verdict = judge_row(text, start, parsed);
      if (verdict == Verdict::kFaulty) {
        break;
      }
      if (verdict == Verdict::kData) {
        out = std::ranges::transform(wanted, out, [&](std::size_t column) {
                return CellSpan{static_cast<std::uint32_t>(origin + row_[column].begin),
                                row_[column].size};
              }).out;
      }
      quoted_line_end = quoted_line_end_from(line_end);
    }
    cells_before += cells;
    start = skip_line_end(text, line_end);
  }
  scan_.cells.resize(static_cast<std::size_t>(out - scan_.cells.data()));
  scan_.bytes += start;
  scan_.lines +=
      row + static_cast<std::size_t>(std::ranges::lower_bound(quoted, start) - quoted.begin());
  return row > 0;
}

void CsvScanner::take_one_row(std::string_view text) {
  ParsedRow row;
  const Verdict verdict = judge_row(text, scan_.bytes, row);
  if (verdict == Verdict::kFaulty) {
    scan_.stopped_at = row;
    return;
  }
  if (verdict == Verdict::kData) {
    for (const std::size_t column : wanted_) {
      scan_.cells.push_back(row_[column]);
    }
  }
  scan_.bytes = row.offset;
  scan_.lines += row.lines;
}

CsvScanner::Verdict CsvScanner::judge_row(std::string_view text, std::size_t start,
                                          ParsedRow& row) {
  row = parse_row(text, start, separator_, settings_.max_row_bytes, row_);
  if (row.status != RowStatus::kComplete) {
    return Verdict::kFaulty;
  }
  const bool fits = fits_shape(text, row.cells);
  if (is_empty_row(text.substr(start, row.offset - start), separator_) &&
      !(fits && shape_.keep_empty_rows)) {
    scan_.empty_rows += fits || row.cells > 1 ? 1 : 0;
    return Verdict::kSkipped;
  }
  if (!fits) {
    row.status = RowStatus::kRagged;
    row.offset = start;
    return Verdict::kFaulty;
  }
  if (row.lines > 1 && !shape_.allow_rows_in_cells) {
    if (const auto fault = find_rows_in_cell(text, row_, separator_, shape_.cells)) {
      row = *fault;
      return Verdict::kFaulty;
    }
  }
  return Verdict::kData;
}

bool CsvScanner::fits_shape(std::string_view text, std::size_t cells) const {
  if (cells < shape_.columns || cells > kMaxColumns) {
    return false;
  }
  const auto is_empty = [&](CellSpan cell) {
    return trimmed(without_outer_quotes(text.substr(cell.begin, cell.size))).empty();
  };
  if (cells == shape_.cells) {
    return std::ranges::all_of(std::span(row_).last(shape_.must_be_empty), is_empty);
  }
  return shape_.trailing_varies && !is_empty(row_[shape_.columns - 1]) &&
         std::ranges::all_of(std::span(row_).subspan(shape_.columns), is_empty);
}

}  // namespace leakbound
