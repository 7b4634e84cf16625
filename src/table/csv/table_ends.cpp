#include "table/csv/table_ends.h"

#include <algorithm>
#include <limits>
#include <map>

#include "base/cell_text.h"
#include "base/text.h"
#include "coding/open_end.h"
#include "leakbound/error.h"
#include "table/csv/csv_row.h"

namespace leakbound {
namespace {

constexpr std::size_t kTailBytes = std::size_t{16} << 10U;
constexpr std::string_view kEmptyLineBytes = ",;| \t\r\n\x1a";
/// Totals may have a few notes below them.
constexpr std::size_t kLastRowsChecked = 5;
/// With fewer rows, nothing about a column is a pattern.
constexpr std::size_t kFewestRows = 3;

bool says_total(std::string_view cell) {
  constexpr std::array<std::string_view, 20> kWords = {
      "total",     "totals", "grand total",    "subtotal",      "sum",
      "overall",   "summe",  "gesamt",         "totaal",        "totale",
      "insgesamt", "totaux", "gesamtergebnis", "total général", "totalt",
      "razem",     "итого",  "合计",           "合計",          "합계"};
  if (!is_utf8(cell)) {
    return false;
  }
  const std::string word = standard_spelling(tidied(cell.substr(0, cell.find_first_of(":("))));
  return std::ranges::count(kWords, word) > 0;
}

/// Text in the columns where the rows `below` have numbers, and no number in any of them.
bool is_text_above_numbers(const SampleRow& row, Sample below) {
  bool has_text = false;
  for (std::size_t column = 0; column < row.used; ++column) {
    if (is_numeric_column(below, column)) {
      if (looks_numeric(row.cell(column)) || read_open_end(row.cell(column))) {
        return false;
      }
      has_text = has_text || !marks_missing(row.cell(column));
    }
  }
  return has_text;
}

/// Two or more columns have only values that recur, and the row has a new one in each of them. One
/// of its cells is a question, or is far longer than those below.
bool is_unlike_categories(const SampleRow& row, Sample below) {
  constexpr std::size_t kFewestTellingRows = 20;
  std::size_t columns = 0;
  bool has_label = false;
  for (std::size_t column = 0; column < row.used && below.size() >= kFewestTellingRows; ++column) {
    std::map<std::string_view, std::size_t> times;
    for (const SampleRow& other : below) {
      ++times[other.cell(column)];
    }
    if (times.contains(row.cell(column)) || looks_numeric(row.cell(column))) {
      return false;
    }
    has_label = has_label || row.cell(column).ends_with('?') ||
                std::ranges::all_of(times, [&](const auto& value) {
                  return 2 * value.first.size() < row.cell(column).size();
                });
    columns +=
        std::ranges::all_of(times, [](const auto& value) { return value.second > 1; }) ? 1 : 0;
  }
  return columns > 1 && has_label;
}

/// Survey tools write up to three rows of questions and codes below the header.
std::size_t count_label_rows(Sample data) {
  for (std::size_t count = std::min<std::size_t>(3, data.size() - kFewestRows); count > 0;
       --count) {
    if (std::ranges::all_of(data.first(count), [&](const SampleRow& row) {
          return is_text_above_numbers(row, data.subspan(count)) ||
                 is_unlike_categories(row, data.subspan(count));
        })) {
      return count;
    }
  }
  return 0;
}

/// Names seldom recur in their own column, whereas the values of most columns do.
bool looks_like_data(Sample rows) {
  const SampleRow& first = rows.front();
  std::size_t recurring = 0;
  for (std::size_t column = 0; column < first.used; ++column) {
    const std::string_view name = first.cell(column);
    const auto recurs = [&](const SampleRow& row) { return row.cell(column) == name; };
    if (!looks_numeric(name) && !marks_missing(name) &&
        is_numeric_column(rows.subspan(1), column)) {
      return false;
    }
    // Once may be a repeated header, which is found on its own.
    recurring += !name.empty() && std::ranges::count_if(rows.subspan(1), recurs) > 1 ? 1 : 0;
  }
  return 2 * recurring >= first.filled && recurring > 1;
}

std::string shown(const SampleRow& row) {
  constexpr std::size_t kMostShown = 4;
  std::string text;
  for (std::size_t column = 0; column < std::min(row.used, kMostShown); ++column) {
    text.append(column > 0 ? "," : "").append(row.cell(column));
  }
  return in_quotes(row.used > kMostShown ? text + ",..." : text);
}

}  // namespace

std::uint64_t start_of_last_lines(const InputFile& file, std::size_t lines) {
  const std::uint64_t size = file.size();
  for (std::size_t bytes = kTailBytes; bytes <= 2 * kMaxRowBytes; bytes *= 4) {
    const std::uint64_t origin = size - std::min<std::uint64_t>(size, bytes);
    const std::string tail = file.text_at(origin, bytes);
    std::size_t begin = tail.size();
    for (std::size_t left = lines; left > 0 && begin > 0; --left) {
      const std::size_t last = tail.find_last_not_of(kEmptyLineBytes, begin - 1);
      begin = last == std::string::npos ? 0 : tail.find_last_of("\r\n", last) + 1;
    }
    if (begin > 0 || origin == 0) {
      return origin + begin;
    }
  }
  throw InputError(message(
      "too-much-to-skip", "{} is for notes below a table, and can leave out at most {} bytes of {}",
      option("skip-last"), 2 * kMaxRowBytes, input_name(file.path())));
}

std::optional<Message> doubt_about_top(Sample rows, const Table& table) {
  const Sample data = rows.subspan(table.header ? 1 : 0);
  if (data.size() <= kFewestRows) {
    return std::nullopt;
  }
  if (table.header && looks_like_data(rows)) {
    return message("header-looks-like-data",
                   "the header {} looks like a row of data; if it is one, give {}",
                   shown(rows.front()), option("no-header"));
  }
  const std::size_t labels = count_label_rows(data);
  if (labels == 0) {
    return std::nullopt;
  }
  const char* const sign = is_text_above_numbers(data.front(), data.subspan(labels))
                               ? "has text above numbers"
                               : "is unlike the rows below it";
  if (!table.header) {
    return message("data-looks-like-header",
                   "the first row, {}, {} and was counted as data; if it names "
                   "the columns, leave out {}",
                   shown(data.front()), sign, option("no-header"));
  }
  return message("row-of-units",
                 "the row {} {} and was counted as data; if it gives units or "
                 "labels, give {}",
                 shown(data.front()), sign,
                 option("skip-after-header", std::to_string(table.skip_after_header + labels)));
}

std::optional<Message> doubt_about_bottom(const InputFile& file, std::uint64_t begin,
                                          std::uint64_t end, char separator, Sample rows,
                                          const Table& table) {
  const std::uint64_t origin = std::max(begin, end - std::min<std::uint64_t>(end, kTailBytes));
  const std::string tail = file.text_at(origin, end - std::min(origin, end)) + '\n';
  const std::size_t start = origin == begin ? 0 : tail.find_first_of("\r\n");
  const std::vector<SampleRow> last_rows =
      sample_rows(tail, start, separator, false, std::numeric_limits<std::size_t>::max());
  if (last_rows.size() < 2) {
    return std::nullopt;
  }
  const auto skipping = [&](std::size_t count) {
    return option("skip-last", std::to_string(table.skip_last + count));
  };
  const auto is_lone = [](const SampleRow& row) { return row.used == 1; };
  std::size_t notes = 0;
  for (; notes < std::min(kLastRowsChecked, last_rows.size() - 1); ++notes) {
    const SampleRow& row = last_rows[last_rows.size() - 1 - notes];
    if (std::ranges::any_of(row.cells, says_total)) {
      return message("row-of-totals",
                     "the row {} at the end looks like totals, and was counted as data; to leave "
                     "it out, give {}",
                     shown(row), skipping(notes + 1));
    }
    if (!is_lone(row)) {
      break;
    }
  }
  // A note has only its first cell filled, which no other row of a table with some width has.
  const auto lone_rows = static_cast<std::size_t>(std::ranges::count_if(rows, is_lone));
  const bool sample_has_end = rows.size() == last_rows.size() && origin == begin;
  if (notes > 0 && !table.keep_empty_rows.value_or(false) && rows.front().used > 2 &&
      lone_rows == (sample_has_end ? notes : 0)) {
    return message("note-below-table",
                   "the row {} at the end looks like a note, and was counted as data; to leave it "
                   "out, give {}",
                   shown(last_rows[last_rows.size() - notes]), skipping(notes));
  }
  return std::nullopt;
}

std::optional<Message> doubt_about_skipped(const InputFile& file, std::uint64_t end, char separator,
                                           Sample rows, const Table& table) {
  if (table.skip_last == 0) {
    return std::nullopt;
  }
  const std::string skipped = file.text_at(end, kTailBytes) + '\n';
  const std::vector<SampleRow> left_out = sample_rows(skipped, 0, separator);
  const std::size_t fewest_filled =
      std::max<std::size_t>(std::ranges::min(rows, {}, &SampleRow::filled).filled, 2);
  const auto first_note = std::ranges::find_if(left_out, [&](const SampleRow& row) {
    return row.width != rows.front().width || row.filled < fewest_filled ||
           std::ranges::any_of(row.cells, says_total);
  });
  if (first_note == left_out.begin()) {
    return std::nullopt;
  }
  const auto full = static_cast<std::size_t>(first_note - left_out.begin());
  return message(
      "rows-left-out", "{} leaves out {} full row{}, from {} on; if that is data, give {}",
      option("skip-last"), full, full == 1 ? "" : "s", shown(left_out.front()),
      option("skip-last", std::to_string(table.skip_last - std::min(full, table.skip_last))));
}

std::size_t count_note_lines(const InputFile& file, std::uint64_t end, char separator,
                             std::size_t columns, std::string_view first_line) {
  const std::uint64_t origin = end - std::min<std::uint64_t>(end, 16 * kTailBytes);
  const std::string tail = file.text_at(origin, end - origin) + '\n';
  const std::vector<SampleRow> rows = sample_rows(tail, tail.find_first_of("\r\n"), separator,
                                                  false, std::numeric_limits<std::size_t>::max());
  const auto first = std::find_if(rows.rbegin(), rows.rend(), [&](const SampleRow& row) {
                       return row.width >= columns;
                     }).base();
  if (first == rows.end() || !std::string_view(tail).substr(first->begin).starts_with(first_line)) {
    return 0;
  }
  // As start_of_last_lines() counts them.
  std::size_t lines = 0;
  for (std::size_t at = tail.find_first_not_of(kEmptyLineBytes, first->begin);
       at != std::string::npos;
       at = tail.find_first_not_of(kEmptyLineBytes, tail.find_first_of("\r\n", at))) {
    ++lines;
  }
  return lines;
}

}  // namespace leakbound
