#include "table/matrix/matrix_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "base/cell_text.h"
#include "base/limits.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "table/csv/csv_row.h"
#include "table/csv/dialect.h"

namespace leakbound {
namespace {

constexpr std::size_t kSampleBytes = kMebibyte;

bool is_comment(std::string_view line) { return line == "#" || line.starts_with("# "); }

}  // namespace

MatrixLines::MatrixLines(std::string_view text) {
  if (text.find('\0') != std::string_view::npos || !is_utf8(text)) {
    throw InputError("it is not text in an encoding that can be told; save it as UTF-8");
  }
  for (std::size_t start = 0, number = 1; start < text.size(); ++number) {
    const std::string_view rest = text.substr(start);
    const std::string_view line(rest.begin(), std::ranges::find_if(rest, is_line_end));
    start += line.size() < rest.size() ? skip_line_end(rest, line.size()) : rest.size();
    if (line.find_first_not_of(" \t,;") == std::string_view::npos || is_comment(line)) {
      continue;
    }
    if (line.size() > kMaxRowBytes) {
      throw InputError(
          fmt::format("line {} is longer than the limit of {} bytes; give a table of counts",
                      number, kMaxRowBytes));
    }
    if (lines_.size() == kMaxMatrixFileRows) {
      throw InputError(fmt::format("line {} is past the limit of {} rows; give a table of counts",
                                   number, kMaxMatrixFileRows));
    }
    lines_.push_back({number, line});
  }
  if (lines_.empty()) {
    throw InputError("it has no rows");
  }
  separator_ = find_separator();
}

char MatrixLines::find_separator() const {
  std::string top;
  for (std::size_t line = 0; line < std::min(size(), kSampleRows) && top.size() < kSampleBytes;
       ++line) {
    top.append(lines_[line].text) += '\n';
  }
  const Dialect dialect = detect_dialect(top, {.path = {}, .header = false, .skip_lines = 0});
  // Where commas fit no better than semicolons or tabs, they are decimal marks.
  const bool prefers_rival =
      dialect.separator == ',' && (dialect.rival == ';' || dialect.rival == '\t');
  const char separator = prefers_rival ? dialect.rival.value_or(',') : dialect.separator;
  // Labels above the columns alone make the first line shorter, which rules out spaces in a table.
  const bool splits = kUsualSeparators.find(separator) != std::string_view::npos &&
                      !dialect.rows.empty() && dialect.rows.front().width != 1;
  return splits ? separator : ' ';
}

Cells MatrixLines::cells(std::size_t line) const {
  const std::string row = std::string(lines_[line].text) + '\n';
  std::vector<CellSpan> spans;
  const ParsedRow parsed = parse_row(row, 0, separator_, kMaxRowBytes, spans);
  if (parsed.status != RowStatus::kComplete) {
    throw InputError(fmt::format("line {} has a stray quote", number(line)));
  }
  if (parsed.cells > kMaxColumns) {
    throw InputError(
        fmt::format("line {} has {} cells, and the limit is {}; give a table of counts",
                    number(line), parsed.cells, kMaxColumns));
  }
  Cells cells;
  cells.reserve(spans.size());
  for (const CellSpan span : spans) {
    cells.emplace_back(trimmed(unquote(std::string_view(row).substr(span.begin, span.size))));
  }
  return cells;
}

}  // namespace leakbound
