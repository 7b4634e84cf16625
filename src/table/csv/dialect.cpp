// Each separator is tried on the first rows, and the one that leaves the most rows of one width
// below its titles wins.

#include "table/csv/dialect.h"

#include <algorithm>

#include "base/cell_text.h"
#include "table/csv/row_names.h"

namespace leakbound {
namespace {

/// The table that a sample holds, as told by the rows of its usual width.
struct Body {
  std::size_t width = 0;
  /// The width without the empty columns at the end.
  std::size_t used = 0;

  explicit Body(Sample rows) : width(usual_width(rows, 2)) {
    for (const SampleRow& row : rows) {
      used = std::max(used, row.width == width ? row.used : 0);
    }
  }

  /// A trailing separator may be on some rows and not on others.
  [[nodiscard]] bool fits(const SampleRow& row) const {
    return row.width == width || (row.width > 1 && row.width >= used && row.used == used);
  }
  [[nodiscard]] bool is_sparse(const SampleRow& row) const { return 2 * row.filled <= used; }
};

constexpr std::size_t kMostSetApart = 5;
constexpr std::size_t kFewestRowsBelowTitle = 10;

/// How many rows at the top pass the test. The last row never counts.
template <class Test>
std::size_t leading(Sample rows, const Test& test) {
  return static_cast<std::size_t>(std::find_if_not(rows.begin(), rows.end() - 1, test) -
                                  rows.begin());
}

/// The few lines that an empty one sets apart from a header, whatever they hold.
std::size_t count_set_apart(Sample rows, const Body& body) {
  for (std::size_t i = 1; i <= kMostSetApart && i + 1 < rows.size(); ++i) {
    if (rows[i].begin == rows[i - 1].end || !body.fits(rows[i]) || rows[i].filled < body.used) {
      continue;
    }
    const bool all_fit =
        std::ranges::all_of(rows.first(i), [&](const SampleRow& row) { return body.fits(row); });
    if (is_surely_header(rows.subspan(i)) || (!all_fit && could_be_header(rows.subspan(i)))) {
      return i;
    }
  }
  return 0;
}

/// How many of the rows, of which there is at least one, stand above the table. A row is taken for
/// a title only on evidence: an error is better than a lost row.
std::size_t count_titles(Sample rows, const Body& body, bool header) {
  const auto is_comment = [](const SampleRow& row) { return row.cell(0).starts_with('#'); };
  const auto is_short_title = [&](const SampleRow& row) {
    return !body.fits(row) && (body.is_sparse(row) || is_comment(row));
  };
  const std::size_t short_titles = leading(rows, is_short_title);
  if (!header) {
    // With no header to mark the start, a padded title must be unlike every row below it.
    const auto is_text_alone = [](const SampleRow& row) {
      return row.used == 1 && !looks_numeric(row.cell(0));
    };
    const std::size_t alone = leading(
        rows, [&](const SampleRow& row) { return is_short_title(row) || is_text_alone(row); });
    const Sample below = rows.subspan(alone);
    const bool stand_out =
        body.used > 3 && below.size() >= kFewestRowsBelowTitle &&
        std::ranges::none_of(below, [&](const SampleRow& row) { return body.is_sparse(row); });
    return stand_out ? alone : short_titles;
  }
  if (const std::size_t apart = count_set_apart(rows, body); apart > 0) {
    return apart;
  }
  // Above a row that is plainly the header, any line with an oddity is a title.
  const std::size_t odd = leading(rows, [&](const SampleRow& row) {
    const bool has_gap = row.filled + (row.cell(0).empty() ? 1 : 0) < body.used;
    return !body.fits(row) || has_gap || is_comment(row) || row.cell(0).ends_with(':');
  });
  if (is_surely_header(rows.subspan(odd))) {
    return odd;
  }
  // A spreadsheet pads titles with separators. A header may leave its first columns unnamed.
  const std::size_t padded = leading(rows, [&](const SampleRow& row) {
    return is_short_title(row) || (body.is_sparse(row) && row.used < body.used);
  });
  if (padded + 1 == rows.size()) {
    return short_titles + 1 < rows.size() ? short_titles : 0;
  }
  const auto is_lone = [&](const SampleRow& row) { return row.filled == 1 || is_short_title(row); };
  const bool all_lone = body.used > 2 && leading(rows, is_lone) >= padded;
  return all_lone || could_be_header(rows.subspan(padded)) ? padded : short_titles;
}

/// The same, for a table that may have been said to have row names. Its header is no title, short
/// though it is.
std::size_t count_titles_of(const Table& table, Sample rows, const Body& body) {
  if (table.skip_lines || body.width == 0) {
    return 0;
  }
  const std::size_t titles = count_titles(rows, body, table.header);
  const bool took_header = table.row_names.value_or(false) && titles > 0 &&
                           !has_short_header(rows.subspan(titles)) &&
                           has_short_header(rows.subspan(titles - 1));
  return took_header ? titles - 1 : titles;
}

/// Whether a header that is one cell short is explained by row names, and so is no sign of a wrong
/// separator. Unless the caller says so, that takes names as R writes them: quoted, or numbers.
bool row_names_explain_header(std::string_view text, Sample rows, const Table& table) {
  if (table.row_names || !table.header) {
    return table.row_names.value_or(false) && has_short_header(rows);
  }
  const auto starts_as_in_r = [&](const SampleRow& row) {
    return text[row.begin] == '"' ||
           row.cell(0).find_first_not_of("0123456789") == std::string_view::npos;
  };
  return rows.front().width > 1 && may_have_row_names(rows) &&
         std::ranges::all_of(rows.subspan(1), starts_as_in_r);
}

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
  const std::size_t titles = count_titles_of(table, rows, body);
  const Sample kept = Sample(rows).subspan(titles);
  const bool has_row_names = row_names_explain_header(text, kept, table);
  // A short header counts neither way, so a separator that fits the header too does better.
  const Sample judged = kept.subspan(has_row_names ? 1 : 0);
  const auto fitting = std::ranges::count_if(judged, [&](const SampleRow& row) {
    return body.fits(judged.front()) ? body.fits(row) : row.width == judged.front().width;
  });
  const auto misfits = std::ssize(judged) - fitting;
  trial.score = kept.front().width == 0 ? -std::ssize(kept) : fitting - misfits;
  trial.stray_quotes = std::ranges::count_if(kept, &SampleRow::has_stray_quote);

  const bool splits = has_row_names || std::max(kept.front().width, kept.front().used) > 1;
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
  shape.allow_rows_in_cells = table.allow_rows_in_cells;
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

bool joins_columns_with_commas(std::string_view text) {
  const std::vector<SampleRow> rows = sample_rows(text, 0, '\t');
  const auto commas = [](const SampleRow& row) { return std::ranges::count(row.cell(0), ','); };
  // The last row may be cut short.
  return rows.size() > 2 && rows.front().width > 1 && commas(rows.front()) > 1 &&
         std::all_of(rows.begin(), rows.end() - 1, [&](const SampleRow& row) {
           return row.width == rows.front().width && commas(row) == commas(rows.front());
         });
}

}  // namespace leakbound
