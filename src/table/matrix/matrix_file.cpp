#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/cell_text.h"
#include "base/limits.h"
#include "base/message.h"
#include "base/text.h"
#include "leakbound/counts.h"
#include "leakbound/error.h"
#include "leakbound/matrix.h"
#include "model/columns.h"
#include "model/dense.h"
#include "table/csv/csv_row.h"
#include "table/csv/dialect.h"
#include "table/read/decoding.h"

namespace leakbound {
namespace {

/// The lines of a matrix file, without blank ones and comments. They point into its text, and are
/// split into cells only on demand. Errors are InputError, without the file's name.
class MatrixLines {
 public:
  explicit MatrixLines(std::string_view text);

  [[nodiscard]] std::size_t size() const { return lines_.size(); }
  /// As an editor counts it.
  [[nodiscard]] std::size_t number(std::size_t line) const { return lines_[line].number; }
  [[nodiscard]] Cells cells(std::size_t line) const;

 private:
  struct Line {
    std::size_t number;
    std::string_view text;
  };

  [[nodiscard]] char find_separator() const;

  std::vector<Line> lines_;
  char separator_ = ' ';
};

constexpr std::size_t kSampleBytes = kMebibyte;

bool is_comment(std::string_view line) { return line == "#" || line.starts_with("# "); }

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

/// Wider than what parses, so that a bad entry is an error and not a label.
bool looks_like_entry(const std::string& cell) {
  constexpr std::array kNonNumbers = {"nan", "NaN", "inf", "-inf", "Inf", "NA"};
  return std::ranges::find(kNonNumbers, cell) != kNonNumbers.end() ||
         (cell.find_first_not_of("0123456789.,+-eE/") == std::string::npos &&
          cell.find_first_of("0123456789") != std::string::npos);
}

Weight parse_entry(std::string cell, std::size_t line, std::size_t column) {
  // A comma inside a cell can only be a decimal mark, since it did not separate the cells.
  const std::string typed = cell;
  std::ranges::replace(cell, ',', '.');
  try {
    return Weight::parse(cell);
  } catch (const InputError&) {
    throw InputError(
        fmt::format("line {}, cell {} is {}; an entry must be a decimal number, 0 or more. If it "
                    "is a label, leave the top left cell empty",
                    line, column, in_quotes(typed)));
  }
}

void require_new(std::set<Cells>& seen, const Cells& label, std::string_view kind) {
  if (!seen.insert(label).second) {
    throw InputError(fmt::format("two {} have the label {}", kind, describe_cells(label)));
  }
}

struct Labels {
  bool on_columns = false;
  std::size_t per_row = 0;
};

/// Whole numbers that rise, as codes do.
bool look_like_codes(const Cells& cells) {
  const auto is_code = [](const std::string& cell) {
    return !cell.empty() && cell.find_first_not_of("0123456789") == std::string::npos;
  };
  const auto is_not_below = [](const std::string& a, const std::string& b) {
    return std::pair(a.size(), a) >= std::pair(b.size(), b);
  };
  return cells.size() > 1 && std::ranges::all_of(cells, is_code) &&
         std::ranges::adjacent_find(cells, is_not_below) == cells.end();
}

[[noreturn]] void refuse_ambiguous(std::string_view part) {
  throw InputError(
      message("ambiguous-matrix-labels",
              "its {} could be labels or entries. For labels, leave the top left cell empty or "
              "name it with {}; for entries, label both the rows and the columns, or neither",
              part, option("secret")));
}

/// Labels that are numbers show only by the corner: absent, empty or the secret's name.
Labels find_labels(const MatrixLines& lines, const Columns& secret) {
  const Cells first = lines.cells(0);
  const Cells next = lines.cells(lines.size() > 1 ? 1 : 0);
  if (first.size() < next.size() || first[0].empty() || first[0] == secret[0]) {
    return {true, secret.size()};
  }
  const bool rows_are_named = secret.size() > 1 || !looks_like_entry(next[0]);
  const std::size_t per_row = rows_are_named ? secret.size() : 0;
  const Cells top(first.begin() + static_cast<std::ptrdiff_t>(std::min(per_row, first.size())),
                  first.end());
  // One number makes it a row of entries, so that a slip in it is an error.
  const bool on_columns = std::ranges::none_of(top, looks_like_entry);
  const auto side = [&] {
    Cells cells;
    for (std::size_t line = 1; line < lines.size(); ++line) {
      cells.push_back(lines.cells(line)[0]);
    }
    return cells;
  };
  if (!rows_are_named && !looks_like_entry(first[0]) && (!on_columns || look_like_codes(side()))) {
    refuse_ambiguous("first column");
  }
  const bool are_small_codes = look_like_codes(top) && (top[0] == "0" || top[0] == "1");
  if (rows_are_named && lines.size() > 1 && !on_columns &&
      (are_small_codes || looks_like_entry(first[0])) && secret.size() == 1) {
    refuse_ambiguous("first line");
  }
  return {on_columns, per_row};
}

/// Every entry gets its own copy of its labels, so a small file could otherwise take any memory.
class EntryBudget {
 public:
  void charge(const Cells& labels, std::size_t line) {
    for (const std::string& label : labels) {
      bytes_ += std::max<std::uint64_t>(label.size(), kLeastCellBytes);
    }
    if (++entries_ > kMaxCombinations || bytes_ > kMaxCombinationBytes) {
      throw InputError(fmt::format(
          "at line {} it passes the limit of {} positive entries, or of {} bytes for the labels of "
          "them all; merge values, or shorten the labels",
          line, kMaxCombinations, kMaxCombinationBytes));
    }
  }

 private:
  std::uint64_t entries_ = 0;
  std::uint64_t bytes_ = 0;
};

Counts parse_matrix(const MatrixLines& lines, const Columns& secret, const Columns& useful) {
  const Labels labels = find_labels(lines, secret);
  const Cells names = labels.on_columns ? lines.cells(0) : Cells();
  const std::size_t first = labels.on_columns ? 1 : 0;
  const std::size_t height = lines.size() - first;
  const std::size_t row_cells = height > 0 ? lines.cells(first).size() : 0;
  if (row_cells <= labels.per_row) {
    throw InputError("it has labels but no entries");
  }
  const std::size_t width = row_cells - labels.per_row;
  if (labels.on_columns && (names.size() < width || names.size() > width + labels.per_row)) {
    throw InputError(
        fmt::format("its first line has {} cells, but a row has {} entries", names.size(), width));
  }
  if (height * width > kMaxMatrixCells) {
    throw InputError(fmt::format("{} by {} is past the limit of {} cells; give a table of counts",
                                 height, width, kMaxMatrixCells));
  }
  std::set<Cells> seen;
  Cells columns;
  for (std::size_t y = 0; y < width; ++y) {
    columns.push_back(labels.on_columns ? names[names.size() - width + y]
                                        : numbered_value(y, width));
    require_new(seen, {columns.back()}, "columns");
  }

  Counts counts(union_of({secret, useful}));
  seen.clear();
  EntryBudget budget;
  for (std::size_t line = first; line < lines.size(); ++line) {
    const std::size_t number = lines.number(line);
    const Cells cells = lines.cells(line);
    if (cells.size() != row_cells) {
      throw InputError(fmt::format("line {} has {} cells, but line {} has {}", number, cells.size(),
                                   lines.number(first), row_cells));
    }
    Cells tuple(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(labels.per_row));
    if (tuple.empty()) {
      tuple = {numbered_value(line - first, height)};
    }
    require_new(seen, tuple, "rows");
    tuple.emplace_back();
    for (std::size_t y = 0; y < width; ++y) {
      const std::size_t cell = labels.per_row + y;
      if (const Weight entry = parse_entry(cells[cell], number, cell + 1); entry != Weight()) {
        tuple.back() = columns[y];
        budget.charge(tuple, number);
        counts.add(tuple, entry);
      }
    }
  }
  if (counts.size() == 0) {
    throw InputError("it has no positive entry");
  }
  return counts;
}

}  // namespace

Counts read_matrix(const std::filesystem::path& path, const Columns& secret,
                   const Columns& useful) {
  validate_roles(secret, useful);
  if (useful.size() != 1) {
    throw InputError("a matrix has one useful column; for more, give a table of counts");
  }
  const std::optional<std::string> text = read_whole_text(path, kMaxMatrixFileBytes);
  try {
    if (!text) {
      throw InputError(fmt::format("its text is past the limit of {} bytes; give a table of counts",
                                   kMaxMatrixFileBytes));
    }
    return parse_matrix(MatrixLines(*text), secret, useful);
  } catch (const InputError& error) {
    throw InputError(compose("cannot use the matrix {}: {}", input_name(path), error.message()));
  }
}

}  // namespace leakbound
