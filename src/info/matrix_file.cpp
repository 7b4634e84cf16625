#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <set>
#include <sstream>
#include <system_error>

#include "base/text.h"
#include "certify/validate.h"
#include "info/numbered_value.h"
#include "leakbound/error.h"
#include "leakbound/matrix.h"
#include "table/cell_text.h"
#include "table/columns.h"
#include "table/csv_row.h"

namespace leakbound {

namespace {

constexpr std::size_t kMostMatrixBytes = std::size_t{256} << 20U;

struct Line {
  std::size_t number = 0;
  Cells cells;
};

std::string read_text(const std::filesystem::path& path) {
  std::ifstream file(path == "-" ? "/dev/stdin" : path, std::ios::binary);
  if (!file) {
    throw InputError(std::generic_category().message(errno));
  }
  std::string text;
  std::array<char, 1U << 16U> block{};
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
    if (text.size() > kMostMatrixBytes) {
      throw InputError("it is over 256 MB; give so large a distribution as a table of counts");
    }
  }
  if (text.starts_with("\xEF\xBB\xBF")) {
    text.erase(0, 3);
  }
  if (text.find('\0') != std::string::npos) {
    throw InputError("it is not UTF-8 text");
  }
  return text;
}

Cells split_line(const std::string& line, char separator, std::size_t number) {
  Cells cells;
  if (separator == ' ') {
    std::istringstream words(line);
    for (std::string word; words >> word;) {
      cells.push_back(word);
    }
    return cells;
  }
  const std::string row = line + '\n';
  std::vector<CellSpan> spans;
  if (parse_row(row, 0, separator, row.size() + 1, spans).cells != spans.size() ||
      std::ranges::count(row, '"') % 2 != 0) {
    throw InputError(fmt::format("line {} has a stray quote, or too many cells", number));
  }
  for (const CellSpan span : spans) {
    cells.emplace_back(trimmed(unquote(std::string_view(row).substr(span.begin, span.size))));
  }
  return cells;
}

bool is_comment(std::string_view line) { return line == "#" || line.starts_with("# "); }

/// Leaves out blank lines and comments.
std::vector<Line> split_lines(const std::string& text) {
  std::vector<std::pair<std::size_t, std::string>> kept;
  for (std::size_t start = 0, number = 1; start < text.size(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    std::string line = text.substr(start, end - start);
    start = end < text.size() ? skip_line_end(text, end) : end;
    if (line.find_first_not_of(" \t,;") != std::string::npos && !is_comment(line)) {
      kept.emplace_back(number, std::move(line));
    }
  }
  if (kept.empty()) {
    throw InputError("it has no rows");
  }
  const std::string_view separators = "\t;,";
  const auto* found = std::ranges::find_if(separators, [&](char separator) {
    return std::ranges::all_of(
        kept, [&](const auto& line) { return line.second.find(separator) != std::string::npos; });
  });
  std::vector<Line> lines;
  lines.reserve(kept.size());
  for (const auto& [number, line] : kept) {
    lines.push_back({number, split_line(line, found == separators.end() ? ' ' : *found, number)});
  }
  return lines;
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
  throw InputError(fmt::format(
      "its {} could be labels or entries. For labels, leave the top left cell empty or name it "
      "with --secret; for entries, label both the rows and the columns, or neither",
      part));
}

/// Labels that are numbers show only by the corner: absent, empty or the secret's name.
Labels find_labels(const std::vector<Line>& lines, const Columns& secret) {
  const Cells& first = lines[0].cells;
  const Cells& next = lines[lines.size() > 1 ? 1 : 0].cells;
  if (first.size() < next.size() || first[0].empty() || first[0] == secret[0]) {
    return {true, secret.size()};
  }
  const bool rows_are_named = secret.size() > 1 || !looks_like_entry(next[0]);
  const std::size_t per_row = rows_are_named ? secret.size() : 0;
  const Cells top(first.begin() + static_cast<std::ptrdiff_t>(std::min(per_row, first.size())),
                  first.end());
  // One number makes it a row of entries, so that a slip in it is an error.
  const bool on_columns = std::ranges::none_of(top, looks_like_entry);
  Cells side;
  for (std::size_t line = 1; line < lines.size(); ++line) {
    side.push_back(lines[line].cells[0]);
  }
  if (!rows_are_named && !looks_like_entry(first[0]) && (!on_columns || look_like_codes(side))) {
    refuse_ambiguous("first column");
  }
  const bool are_small_codes = look_like_codes(top) && (top[0] == "0" || top[0] == "1");
  if (rows_are_named && lines.size() > 1 && !on_columns &&
      (are_small_codes || looks_like_entry(first[0])) && secret.size() == 1) {
    refuse_ambiguous("first line");
  }
  return {on_columns, per_row};
}

Counts parse_matrix(std::vector<Line> lines, const Columns& secret, const Columns& useful) {
  const Labels labels = find_labels(lines, secret);
  Cells names;
  if (labels.on_columns) {
    names = std::move(lines[0].cells);
    lines.erase(lines.begin());
  }
  if (lines.empty() || lines[0].cells.size() <= labels.per_row) {
    throw InputError("it has labels but no entries");
  }
  const std::size_t width = lines[0].cells.size() - labels.per_row;
  if (labels.on_columns && (names.size() < width || names.size() > width + labels.per_row)) {
    throw InputError(
        fmt::format("its first line has {} cells, but a row has {} entries", names.size(), width));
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
  for (const auto& [number, cells] : lines) {
    if (cells.size() != width + labels.per_row) {
      throw InputError(fmt::format("line {} has {} cells, but line {} has {}", number, cells.size(),
                                   lines[0].number, lines[0].cells.size()));
    }
    Cells tuple(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(labels.per_row));
    if (tuple.empty()) {
      tuple = {numbered_value(seen.size(), lines.size())};
    }
    require_new(seen, tuple, "rows");
    tuple.emplace_back();
    for (std::size_t y = 0; y < width; ++y) {
      tuple.back() = columns[y];
      counts.add(tuple, parse_entry(cells[labels.per_row + y], number, labels.per_row + y + 1));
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
  try {
    if (useful.size() != 1) {
      throw InputError("a matrix has one useful column; for more, give a table of counts");
    }
    return parse_matrix(split_lines(read_text(path)), secret, useful);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("cannot use the matrix {}: {}", in_quotes(path.native()), error.what()));
  }
}

}  // namespace leakbound
