// Each separator is tried on the first rows, and the one that leaves the most rows of one width
// below its titles wins.

#include "table/csv/dialect.h"

#include <algorithm>
#include <utility>

#include "base/cell_text.h"
#include "base/text.h"
#include "table/csv/titles.h"

namespace leakbound {
namespace {

struct Trial {
  Dialect dialect;
  /// The rows that are as wide as the first, less those that are not.
  std::ptrdiff_t score = 0;
  std::ptrdiff_t stray_quotes = 0;
  /// False when the file reads better as one column.
  bool plausible = false;

  [[nodiscard]] auto rank() const { return std::pair(score, -stray_quotes); }
};

Trial try_separator(std::string_view text, std::size_t start, char separator, const Table& table) {
  const bool keep_empty_rows = !table.header && table.keep_empty_rows.value_or(false);
  Trial trial{{separator, {}, start, sample_rows(text, start, separator, keep_empty_rows)}};
  std::vector<SampleRow>& rows = trial.dialect.rows;
  if (rows.empty()) {
    return trial;
  }
  const Body body(rows);
  const bool seek_titles = !table.skip_lines && body.width > 0;
  const std::size_t titles = seek_titles ? count_titles(rows, body, table.header) : 0;
  const Sample kept = Sample(rows).subspan(titles);
  const auto fitting = std::ranges::count_if(kept, [&](const SampleRow& row) {
    return body.fits(kept.front()) ? body.fits(row) : row.width == kept.front().width;
  });
  const auto misfits = std::ssize(kept) - fitting;
  trial.score = kept.front().width == 0 ? -std::ssize(kept) : fitting - misfits;
  trial.stray_quotes = std::ranges::count_if(kept, &SampleRow::has_stray_quote);

  const bool splits = std::max(kept.front().width, kept.front().used) > 1;
  if (!table.separator && kRareSeparators.find(separator) != std::string_view::npos) {
    const bool starts_well = table.header ? titles == 0 || is_surely_header(kept) ||
                                                (body.used > 2 && could_be_header(kept))
                                          : separator != ':' && (titles == 0 || body.used > 3);
    trial.plausible = splits && misfits + trial.stray_quotes == 0 && kept.size() > 1 && starts_well;
  } else {
    // Under a line of one cell, the table has to show that it is more than one column of lists.
    const bool under_one_cell = titles > 0 && rows.front().width == 1;
    const bool convinces = body.used > 2 || (table.header && could_be_header(kept));
    trial.plausible = splits && (!under_one_cell || (convinces && 4 * misfits <= fitting));
  }
  if (trial.plausible && titles > 0) {
    trial.dialect.start = rows[titles - 1].end;
    rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(titles));
  }
  return trial;
}

std::optional<Trial> best_of(std::string_view separators, std::string_view text, std::size_t start,
                             const Table& table) {
  std::optional<Trial> best;
  for (const char separator : separators) {
    if (text.find(separator, start) == std::string_view::npos) {
      continue;
    }
    Trial trial = try_separator(text, start, separator, table);
    if (trial.plausible && (!best || trial.rank() > best->rank())) {
      best = std::move(trial);
    } else if (trial.plausible && trial.rank() == best->rank() && !best->dialect.rival) {
      best->dialect.rival = separator;
    }
  }
  return best;
}

std::size_t after_lines(std::string_view text, std::size_t lines) {
  std::size_t offset = 0;
  for (; lines > 0 && offset < text.size(); --lines) {
    offset = text.find_first_of("\r\n", offset);
    offset = offset == std::string_view::npos ? text.size() : skip_line_end(text, offset);
  }
  return offset;
}

/// The separator in a first line such as `sep=;`, which a spreadsheet may have quoted or padded.
std::optional<char> declared_separator(std::string_view text) {
  constexpr std::string_view kPrefix = "sep=";
  text = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(text.starts_with('"') ? 1 : 0);
  if (text.size() <= kPrefix.size() ||
      ascii_lower_case(text.substr(0, kPrefix.size())) != kPrefix) {
    return std::nullopt;
  }
  text.remove_prefix(kPrefix.size());
  if (text.starts_with("\\t")) {
    return '\t';
  }
  const char separator = text.front();
  const bool alone = text.find_first_not_of(std::string{separator, '"', ' '}) == std::string::npos;
  return alone && can_separate(separator) ? std::optional(separator) : std::nullopt;
}

}  // namespace

Dialect detect_dialect(std::string_view text, const Table& table) {
  const auto declared = declared_separator(text);
  const std::size_t start = after_lines(text, table.skip_lines.value_or(declared ? 1 : 0));
  if (const auto known = table.separator ? table.separator : declared) {
    return try_separator(text, start, *known, table).dialect;
  }
  auto best = best_of(kUsualSeparators, text, start, table);
  // The spaces in titles and names must not outvote a usual separator that gives a sound table.
  const bool sound = best && best->score > 1 &&
                     (best->dialect.start == start || could_be_header(best->dialect.rows));
  if (!sound) {
    auto rare = best_of(kRareSeparators, text, start, table);
    const auto trails = [](std::string_view cell) {
      return !cell.empty() && kUsualSeparators.find(cell.back()) != std::string_view::npos;
    };
    if (rare && (!best || (rare->score > best->score &&
                           std::ranges::none_of(rare->dialect.rows.back().cells, trails)))) {
      best = std::move(rare);
    }
  }
  return best ? std::move(best->dialect) : try_separator(text, start, ',', table).dialect;
}

RowShape detect_shape(Sample rows, const Table& table) {
  const SampleRow& first = rows.front();
  RowShape shape{first.width, first.width};
  if (table.header) {
    const Sample data = rows.subspan(1);
    shape.columns = std::max<std::size_t>(first.used, 1);
    for (const SampleRow& row : data) {
      shape.columns = std::max(shape.columns, row.width == first.width ? row.used : 0);
    }
    // An unquoted separator shifts a row to the right, and if its last cell is empty it then looks
    // like a row with a trailing separator. So those are accepted only as the file's habit.
    const auto has_all = [&](const SampleRow& row) { return row.width >= shape.columns; };
    const auto has_more = [&](const SampleRow& row) { return row.used > shape.columns; };
    if (!data.empty() && std::ranges::all_of(data, has_all) &&
        std::ranges::none_of(data, has_more)) {
      shape.cells = usual_width(data, 1);
      shape.must_be_empty = shape.cells - std::min(shape.cells, first.width);
      const auto is_full = [&](const SampleRow& row) { return row.used == shape.columns; };
      const auto is_unusual = [&](const SampleRow& row) { return row.width != shape.cells; };
      shape.trailing_varies =
          std::ranges::all_of(data, is_full) && std::ranges::count_if(data, is_unusual) > 1;
    }
  }
  shape.keep_empty_rows = table.keep_empty_rows.value_or(shape.cells == 1);
  return shape;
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
    case ' ':
      return "space";
    default:
      return in_quotes(std::string_view(&separator, 1));
  }
}

}  // namespace leakbound
