// Opening a CSV file. The rest of the class is in open_table_errors.cpp and open_table_values.cpp.

#include "table/read/open_table.h"

#include <algorithm>
#include <exception>

#include "base/cell_text.h"
#include "io/transcode.h"
#include "leakbound/error.h"
#include "table/csv/row_names.h"
#include "table/csv/table_ends.h"
#include "table/csv/weight_text.h"
#include "table/read/pass.h"

namespace leakbound {
namespace {

constexpr std::size_t kFirstTopBytes = std::size_t{64} << 10U;
/// Holds the longest row that is allowed, below as much again.
constexpr std::size_t kMostTopBytes = 2 * kMaxRowBytes;
/// The top of a table of long rows is widened until it holds this many.
constexpr std::size_t kFewestSampleRows = 20;

struct EndOfStart : std::exception {};

void validate(const Table& table) {
  if (table.separator && !can_separate(*table.separator)) {
    throw InputError(fmt::format(
        "the separator cannot be {}: it must be an ASCII character, and no quote or line end",
        separator_name(*table.separator)));
  }
  if (table.decimal_mark && *table.decimal_mark != '.' && *table.decimal_mark != ',') {
    throw InputError("the decimal mark must be a point or a comma");
  }
  if (!table.header && table.skip_after_header > 0) {
    throw InputError(message("options-conflict", "{} needs a header; with {}, use {}",
                             option("skip-after-header"), option("no-header"), option("skip")));
  }
  if (!table.header && table.row_names.value_or(false)) {
    throw InputError(message("options-conflict",
                             "{} needs a header; with {}, the row names are simply column 1",
                             option("row-names"), option("no-header")));
  }
  if (table.skip_after_header >= kSampleRows / 2) {
    throw InputError(message("too-much-to-skip", "{} must be below {}", option("skip-after-header"),
                             kSampleRows / 2));
  }
}

}  // namespace

OpenTable::OpenTable(Table table, const ReadSettings& settings)
    : table_(std::move(table)), settings_(settings) {
  validate(table_);
  text_ = open_text(table_);
  if (table_.source) {
    describe_source();
  } else {
    read_ends();
  }
  learn_known_values();
  remember_layout(table_, layout_);
  add_cell_columns();
}

OpenTable::OpenTable(std::shared_ptr<TableText> start, Table table)
    : table_(std::move(table)), text_(std::move(start)), is_only_start_(true) {
  read_ends();
}

void OpenTable::check_start(Table table, std::shared_ptr<TableText> start) {
  try {
    run_pass(OpenTable(std::move(start), std::move(table)), {0}, {[](std::size_t, const Rows&) {}});
  } catch (const EndOfStart&) {
    return;  // A pass throws what comes first in the file, so nothing before it was wrong.
  }
}

void OpenTable::read_ends() {
  rows_end_ = table_.skip_last > 0 ? start_of_last_lines(*text_->file, table_.skip_last)
                                   : text_->file->size();
  std::size_t bytes = kFirstTopBytes;
  while (!read_top(bytes)) {
    bytes *= 4;
  }
}

std::size_t OpenTable::readable(std::uint64_t offset, std::size_t wanted) const {
  const std::uint64_t left = rows_end_ - std::min(offset, rows_end_);
  if (is_only_start_ && left < wanted) {
    throw EndOfStart();
  }
  return std::min<std::uint64_t>(left, wanted);
}

std::size_t OpenTable::read_at(std::uint64_t offset, std::span<char> bytes) const {
  return text_->file->read_at(offset, bytes);
}

bool OpenTable::read_top(std::size_t bytes) {
  std::string buffer(readable(0, bytes), '\0');
  buffer.resize(read_at(0, buffer));
  const bool whole_file = buffer.size() < bytes;
  if (whole_file && !buffer.ends_with('\n')) {
    buffer += '\n';
  }
  const std::size_t origin = buffer.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  const std::string_view top = std::string_view(buffer).substr(origin);
  if (table_.header && top.find('\0') < top.find_first_of("\r\n")) {
    refuse(message("not-text",
                   "has a zero byte in its first line, so it is not text; if it is, give {}",
                   option("encoding")));
  }

  Dialect dialect = detect_dialect(top, table_);
  std::vector<SampleRow>& rows = dialect.rows;
  // The last row may be cut short, if only in the middle of a CRLF.
  if (!whole_file && rows.size() > 1 && rows.back().end == top.size()) {
    rows.pop_back();
  }
  if (!whole_file && bytes < kMostTopBytes &&
      rows.size() < kFewestSampleRows + table_.skip_after_header) {
    return false;
  }
  if (rows.empty()) {
    if (!whole_file) {
      refuse(fmt::format(
          "has no row within its first {} bytes, the limit on blank lines and titles; delete them",
          kMostTopBytes));
    }
    const bool skips = table_.skip_lines.value_or(0) > 0 || table_.skip_last > 0;
    refuse(skips ? compose("has nothing but the lines that {} and {} leave out", option("skip"),
                           option("skip-last"))
                 : "is empty");
  }
  if (dialect.rival && rows.front().width > 0) {
    if (joins_columns_with_commas(top.substr(rows.front().begin))) {
      refuse(message("two-separators",
                     "has two separators: commas between its first columns and tabs between the "
                     "others, as in Eurostat's TSV files. Replace each tab by a comma"));
    }
    refuse(message("ambiguous-separator", "could be separated by {} or by {}; choose with {}",
                   separator_name(dialect.separator), separator_name(*dialect.rival),
                   option("sep")));
  }

  layout_.separator = dialect.separator;
  std::vector<CellSpan> cells;
  const ParsedRow first =
      parse_row(top, rows.front().begin, layout_.separator, settings_.max_row_bytes, cells);
  if (first.status != RowStatus::kComplete) {
    refuse_row(first, top, 1);
  }
  if (table_.row_names.value_or(false)) {
    name_the_row_names(rows.front());
  }
  check_width(rows.front().width);
  const std::size_t skipped = std::min(table_.skip_after_header, rows.size() - 1);
  const std::size_t start = table_.header ? rows[skipped].end : dialect.start;
  rows_offset_ = origin + start;
  rows_line_ = 1 + count_line_ends(top.substr(0, start));
  if (table_.header) {
    check_quotes_above_data(top, Sample(rows).first(1 + skipped), usual_width(rows, 1));
  }
  rows.erase(rows.begin() + 1, rows.begin() + 1 + static_cast<std::ptrdiff_t>(skipped));

  shape_ = detect_shape(rows, table_);
  has_short_header_ = table_.header && !table_.row_names && has_short_header(rows);
  check_for_row_names(rows);
  settle_encoding(top.substr(0, top.find_last_of("\r\n")));
  name_columns(top, cells);
  describe(top, dialect, rows);
  return true;
}

/// A file may be ASCII for a million rows before its first accent. So unless its top shows it to be
/// UTF-8, each cell that is used decides for itself.
void OpenTable::settle_encoding(std::string_view top) {
  const bool valid = is_ascii(top) || is_utf8(top);
  may_be_windows_1252_ = !text_->encoding && (!valid || is_ascii(top));
  if (may_be_windows_1252_ && !valid) {
    findings().windows_1252 = true;
  }
  layout_.encoding = text_->encoding.value_or(std::string(kUtf8));
  layout_.compression = compression_name(text_->compression);
}

void OpenTable::name_columns(std::string_view top, const std::vector<CellSpan>& first_row) {
  if (table_.row_names.value_or(false)) {
    layout_.columns.emplace_back(kRowNamesColumn);
  }
  const std::size_t named = shape_.columns - layout_.columns.size();
  for (std::size_t column = 0; column < named; ++column) {
    std::string name = std::to_string(column + 1);
    if (table_.header) {
      const std::string bytes =
          unquote(top.substr(first_row[column].begin, first_row[column].size));
      name = decoded(bytes).value_or(printable(bytes));
    }
    layout_.columns.push_back(table_.exact_text ? name : tidied(name));
  }
  rename_columns();
}

void OpenTable::rename_columns() {
  for (const auto& [position, name] : table_.rename) {
    if (position == 0 || position > shape_.columns) {
      refuse(fmt::format("has no column {} to rename: they go from 1 to {}", position,
                         shape_.columns));
    }
    layout_.columns[position - 1] = name;
  }
}

void OpenTable::describe(std::string_view top, const Dialect& dialect, Sample rows) {
  std::vector<Message>& notes = layout_.remarks.notes;
  if (!layout_.compression.empty()) {
    notes.push_back(with_code("compression-detected", "compressed with " + layout_.compression));
  }
  if (!table_.encoding && layout_.encoding != kUtf8) {
    notes.push_back(
        message("encoding-detected", "read as {} ({})", layout_.encoding, option("encoding")));
  }
  if (!table_.separator && layout_.separator != ',') {
    notes.push_back(message("separator-detected", "the separator is {} ({})",
                            separator_name(layout_.separator), option("sep")));
  }
  const std::string_view above = top.substr(0, table_.header ? rows.front().begin : dialect.start);
  layout_.skipped_lines = count_line_ends(above);
  if (const std::string_view titles = trimmed(above); !table_.skip_lines && !titles.empty()) {
    const std::string title(titles.substr(0, titles.find_first_of("\r\n")));
    notes.push_back(message(
        "titles-skipped", "skipped {} above the table, {}{} ({})",
        layout_.skipped_lines == 1 ? "1 line" : fmt::format("{} lines", layout_.skipped_lines),
        layout_.skipped_lines == 1 ? "" : "from ", in_quotes(decoded(title).value_or(title)),
        option("skip")));
  }

  const Sample data = rows.subspan(table_.header ? 1 : 0);
  const auto& weight = table_.weight ? table_.weight : table_.survey_weight;
  if (const auto weights = weight ? answering_to(*weight) : std::vector<std::size_t>();
      !weights.empty()) {
    decimal_mark_ = table_.decimal_mark
                        ? table_.decimal_mark
                        : detect_decimal_mark(data, weights.front(), layout_.separator);
  }
  if (data.empty()) {
    return;
  }
  for (const auto& doubt :
       {doubt_about_top(rows, table_),
        doubt_about_bottom(*text_->file, rows_offset_, rows_end_, layout_.separator, data, table_),
        doubt_about_skipped(*text_->file, rows_end_, layout_.separator, data, table_)}) {
    if (doubt) {
      layout_.remarks.warnings.push_back(*doubt);
    }
  }
}

std::optional<std::string> OpenTable::decoded(std::string bytes) const {
  if (is_ascii(bytes) || is_utf8(bytes)) {
    return bytes;
  }
  if (!may_be_windows_1252_) {
    return std::nullopt;
  }
  findings().windows_1252 = true;
  return from_windows_1252(bytes);
}

std::string OpenTable::checked_text(std::string_view raw) const {
  std::optional<std::string> text = decoded(unquote(raw));
  if (!text && table_.source) {
    throw InputError(
        fmt::format("the cell {} is not UTF-8; decode the column", in_quotes(unquote(raw))));
  }
  if (!text) {
    throw InputError(message("wrong-encoding",
                             "the cell {} is {}; name the file's encoding with {}",
                             in_quotes(unquote(raw)),
                             may_be_windows_1252_ ? "neither UTF-8 nor Windows-1252"
                                                  : "not UTF-8, as the rest was taken to be",
                             option("encoding")));
  }
  if (*text == kUnsavedFormula) {
    throw InputError(message("unsaved-formula",
                             "the cell is a formula with no saved result; open the workbook in a "
                             "spreadsheet program, recalculate it and save it"));
  }
  return std::move(*text);
}

std::string OpenTable::written_text(std::string_view raw) const {
  const bool is_whole = table_.exact_text || table_.source || raw.starts_with('"');
  return is_whole ? checked_text(raw) : std::string(without_padding(checked_text(raw)));
}

std::string OpenTable::cell_text(std::string_view raw) const {
  std::string text = checked_text(raw);
  if (table_.exact_text) {
    return text;
  }
  std::string tidy = tidied(text);
  if (tidy != text && !findings().tidied_cells) {
    findings().tidied_cells = true;
  }
  return tidy;
}

}  // namespace leakbound
