#include "table/csv/sample.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/cell_text.h"
#include "table/csv/csv_row.h"

namespace leakbound {
namespace {

/// With fewer rows, it is no surprise that a value occurs only once.
constexpr std::size_t kFewestRecurringRows = 6;

SampleRow sound_row(std::string_view text, const std::vector<CellSpan>& spans) {
  SampleRow row;
  row.cells.reserve(spans.size());
  for (const CellSpan span : spans) {
    const std::string_view raw = text.substr(span.begin, span.size);
    row.has_stray_quote |= !raw.starts_with('"') && raw.find('"') != std::string_view::npos;
    row.cells.push_back(trimmed(without_outer_quotes(raw)));
    if (!row.cells.back().empty()) {
      ++row.filled;
      row.used = row.cells.size();
    }
  }
  return row;
}

bool all_values_recur(Sample rows, std::size_t column) {
  std::map<std::string_view, std::size_t> times;
  for (const SampleRow& row : rows) {
    ++times[row.cell(column)];
  }
  return rows.size() >= kFewestRecurringRows && times.size() > 1 &&
         std::ranges::all_of(times, [](const auto& value) { return value.second > 1; });
}

}  // namespace

std::vector<SampleRow> sample_rows(std::string_view text, std::size_t start, char separator,
                                   bool keep_empty_rows, std::size_t most) {
  std::vector<SampleRow> rows;
  std::vector<CellSpan> spans;
  while (start < text.size() && rows.size() < most) {
    const ParsedRow parsed = parse_row(text, start, separator, kMaxRowBytes, spans);
    if (parsed.status == RowStatus::kComplete) {
      const std::string_view line = text.substr(start, parsed.offset - start);
      if (!is_empty_row(line, separator) || (keep_empty_rows && parsed.cells > 1)) {
        rows.push_back(sound_row(text, spans));
        rows.back().begin = start;
        rows.back().end = parsed.offset;
        rows.back().width = parsed.cells;
      }
      start = parsed.offset;
      continue;
    }
    const std::size_t line_end = std::min(text.find_first_of("\r\n", start), text.size());
    const std::string_view line = text.substr(start, line_end - start);
    const auto cells = static_cast<std::size_t>(std::ranges::count(line, separator)) + 1;
    const bool can_go_on = parsed.status == RowStatus::kTextAfterQuote && line_end < text.size();
    const std::size_t end = can_go_on ? skip_line_end(text, line_end) : text.size();
    rows.push_back({start, end, {line}, 0, cells, cells});
    start = end;
  }
  return rows;
}

std::size_t usual_width(Sample rows, std::size_t least) {
  std::map<std::size_t, std::size_t> times;
  std::pair<std::size_t, std::size_t> best{0, 0};
  for (const SampleRow& row : rows) {
    if (row.width >= least) {
      best = std::max(best, {++times[row.width], row.width});
    }
  }
  return best.second;
}

bool marks_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 9> kMarks = {"",    "?",    ".",    "na",  "n/a",
                                                      "nan", "null", "#n/a", "none"};
  return cell.size() <= 4 && std::ranges::count(kMarks, ascii_lower_case(cell)) > 0;
}

bool is_numeric_column(Sample rows, std::size_t column) {
  std::size_t numbers = 0;
  for (const SampleRow& row : rows) {
    if (looks_numeric(row.cell(column))) {
      ++numbers;
    } else if (!marks_missing(row.cell(column))) {
      return false;
    }
  }
  return numbers > 0;
}

bool could_be_header(Sample rows) {
  const SampleRow& first = rows.front();
  for (std::size_t column = first.cell(0).empty() ? 1 : 0; column < first.used; ++column) {
    const std::string_view name = first.cell(column);
    const auto recurs = [&](const SampleRow& row) { return row.cell(column) == name; };
    if (name.empty() || looks_numeric(name) || std::ranges::any_of(rows.subspan(1), recurs)) {
      return false;
    }
  }
  return first.filled > 0;
}

bool is_surely_header(Sample rows) {
  if (!could_be_header(rows)) {
    return false;
  }
  for (std::size_t column = 0; column < rows.front().used; ++column) {
    if (!marks_missing(rows.front().cell(column)) &&
        (is_numeric_column(rows.subspan(1), column) || all_values_recur(rows.subspan(1), column))) {
      return true;
    }
  }
  return false;
}

}  // namespace leakbound
