#include "table/csv_scanner.h"

#include <cstdint>
#include <span>
#include <utility>

namespace leakbound {

CsvScanner::CsvScanner(char separator, std::size_t width, std::vector<std::size_t> wanted,
                       const ReadSettings& settings)
    : separator_(separator), width_(width), wanted_(std::move(wanted)), settings_(settings) {}

const Scan& CsvScanner::scan(std::string_view text) {
  scan_.cells.clear();
  scan_.bytes = 0;
  scan_.lines = 0;
  scan_.stopped_at.reset();
  while (scan_.bytes < text.size() && !scan_.stopped_at) {
    if (!settings_.vectorised || !take_simple_rows(text)) {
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
  const std::size_t most_rows = index_.row_ends[index_.rows - 1] / width_;
  const std::size_t filled = scan_.cells.size();
  scan_.cells.resize(filled + most_rows * wanted_.size());

  CellSpan* out = scan_.cells.data() + filled;
  const std::uint16_t* const cell_ends = index_.cell_ends.data();
  const std::span<const std::size_t> wanted = wanted_;
  std::size_t start = 0;
  std::size_t cells_before = 0;
  std::size_t row = 0;
  for (; row < index_.rows; ++row) {
    const std::uint16_t* ends = cell_ends + cells_before;
    const std::size_t cells = index_.row_ends[row] - cells_before;
    const std::size_t line_end = ends[cells - 1];
    if (cells == width_ && line_end - start <= settings_.max_row_bytes) [[likely]] {
      for (const std::size_t column : wanted) {
        const std::size_t begin = column == 0 ? start : std::size_t{ends[column - 1]} + 1;
        *out++ = {static_cast<std::uint32_t>(origin + begin),
                  static_cast<std::uint32_t>(ends[column] - begin)};
      }
    } else if (line_end != start) {
      break;
    }
    cells_before += cells;
    start = skip_line_end(text, line_end);
  }
  scan_.cells.resize(static_cast<std::size_t>(out - scan_.cells.data()));
  scan_.bytes += start;
  scan_.lines += row;
  return row > 0;
}

void CsvScanner::take_one_row(std::string_view text) {
  ParsedRow row = parse_row(text, scan_.bytes, separator_, settings_.max_row_bytes, row_);
  if (row.status == RowStatus::kComplete && row.cells != width_ &&
      !is_line_end(text[scan_.bytes])) {
    row.status = RowStatus::kRagged;
    row.offset = scan_.bytes;
  }
  if (row.status != RowStatus::kComplete) {
    scan_.stopped_at = row;
    return;
  }
  if (row.cells == width_) {
    for (const std::size_t column : wanted_) {
      scan_.cells.push_back(row_[column]);
    }
  }
  scan_.bytes = row.offset;
  scan_.lines += row.lines;
}

}  // namespace leakbound
