#include "table/csv/stray_quotes.h"

#include <algorithm>
#include <vector>

#include "base/cell_text.h"
#include "table/csv/sample.h"

namespace leakbound {
namespace {

/// So few lines can have the width of a row by chance, as those of an address do. Then every one
/// of them must have it, and what they hold is looked at too.
constexpr std::size_t kMostLinesByChance = 3;

/// Calls `visit` with each part of `text` between the characters for which `divides` is true.
template <class Divides, class Visit>
void for_each_part(std::string_view text, const Divides& divides, const Visit& visit) {
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::string_view rest = text.substr(begin);
    const auto size = static_cast<std::size_t>(std::ranges::find_if(rest, divides) - rest.begin());
    visit(rest.substr(0, size));
    begin += size + 1;
  }
}

/// One quoted cell that has line ends, read as if its two quotes were plain text.
class QuotedLines {
 public:
  QuotedLines(std::string_view text, std::span<const CellSpan> row, std::size_t column,
              char separator)
      : text_(text), row_(row), column_(column), separator_(separator), cell_(cell_at(column)) {}

  [[nodiscard]] bool look_like_rows(std::size_t width) const {
    if (is_spaced_as_prose()) {
      return false;
    }
    std::size_t lines = 0;
    std::size_t fitting = 0;
    for_each_line([&](std::string_view line) {
      std::size_t cells = 0;
      for_each_cell(line, [&](std::string_view /*cell*/) { ++cells; });
      ++lines;
      fitting += cells == width || cells == row_.size() ? 1 : 0;
    });
    if (lines <= kMostLinesByChance) {
      return fitting == lines && !has_words_below_a_number();
    }
    // Among many rows, a few may be faulty themselves.
    return 4 * fitting >= 3 * lines;
  }

 private:
  [[nodiscard]] std::string_view cell_at(std::size_t column) const {
    return text_.substr(row_[column].begin, row_[column].size);
  }

  /// Leaves out blank lines, as the table does.
  template <class Visit>
  void for_each_line(const Visit& visit) const {
    for_each_part(cell_, is_line_end, [&](std::string_view line) {
      if (!is_empty_row(line, separator_)) {
        visit(line);
      }
    });
  }

  /// The first line gets the row's cells before the quoted one, and the last gets those after it.
  template <class Visit>
  void for_each_cell(std::string_view line, const Visit& visit) const {
    for (std::size_t column = 0; line.begin() == cell_.begin() && column < column_; ++column) {
      visit(cell_at(column));
    }
    const bool by_spaces = separator_ == ' ';
    const auto divides = [&](char c) { return c == separator_ || (by_spaces && c == '\t'); };
    for_each_part(line, divides, [&](std::string_view cell) {
      if (!by_spaces || !cell.empty()) {
        visit(cell);
      }
    });
    for (std::size_t column = column_ + 1; line.end() == cell_.end() && column < row_.size();
         ++column) {
      visit(cell_at(column));
    }
  }

  /// Whether most separators in the cell have a space after them, though none of the row's has.
  [[nodiscard]] bool is_spaced_as_prose() const {
    // The span of a quoted cell leaves out its padding, and that of any other includes it.
    const auto is_padded = [&](CellSpan cell) {
      return text_[cell.begin] == ' ' || text_[cell.begin - 1] == ' ';
    };
    if (std::ranges::any_of(row_.subspan(1), is_padded)) {
      return false;
    }
    std::size_t separators = 0;
    std::size_t spaced = 0;
    for (std::size_t at = cell_.find(separator_); at != std::string_view::npos;
         at = cell_.find(separator_, at + 1)) {
      ++separators;
      spaced += cell_[at + 1] == ' ' ? 1 : 0;
    }
    return 2 * spaced > separators;
  }

  /// Whether a column before the quoted one has a number in the first line, and words in all
  /// others.
  [[nodiscard]] bool has_words_below_a_number() const {
    std::vector<std::vector<std::string_view>> lines;
    for_each_line([&](std::string_view line) {
      std::vector<std::string_view>& cells = lines.emplace_back();
      for_each_cell(line, [&](std::string_view cell) { cells.push_back(trimmed(cell)); });
    });
    for (std::size_t column = 0; column < column_; ++column) {
      const auto has_words = [&](const std::vector<std::string_view>& cells) {
        return column < cells.size() && !looks_numeric(cells[column]) &&
               !marks_missing(cells[column]);
      };
      if (looks_numeric(without_outer_quotes(cell_at(column))) &&
          std::ranges::all_of(std::span(lines).subspan(1), has_words)) {
        return true;
      }
    }
    return false;
  }

  std::string_view text_;
  std::span<const CellSpan> row_;
  std::size_t column_;
  char separator_;
  /// With its quotes, so neither its first line nor its last is blank.
  std::string_view cell_;
};

}  // namespace

std::optional<ParsedRow> find_rows_in_cell(std::string_view text, std::span<const CellSpan> row,
                                           char separator, std::size_t width) {
  // In a table of one column, any line at all looks like a row.
  for (std::size_t column = 0; row.size() > 1 && column < row.size(); ++column) {
    const std::string_view cell = text.substr(row[column].begin, row[column].size);
    const std::size_t line_ends = cell.starts_with('"') ? count_line_ends(cell) : 0;
    if (line_ends > 0 && QuotedLines(text, row, column, separator).look_like_rows(width)) {
      return ParsedRow{RowStatus::kRowsInCell, row[column].begin, row.size(), line_ends + 1};
    }
  }
  return std::nullopt;
}

}  // namespace leakbound
