// Finding the columns of an open table, and saying what is wrong with it.

#include <fmt/format.h>

#include <algorithm>

#include "base/cell_text.h"
#include "base/message.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "table/csv/row_names.h"
#include "table/csv/stray_quotes.h"
#include "table/csv/table_ends.h"
#include "table/read/open_table.h"
#include "table/read/remote_source.h"

namespace leakbound {
namespace {

constexpr std::size_t kSearchedBytes = std::size_t{64} << 10U;
constexpr std::size_t kSearchedRows = 50;

std::string cells_in_words(std::size_t count) {
  return fmt::format("{} cell{}", count, count == 1 ? "" : "s");
}

Message other_quoting() {
  return compose(
      "If the file puts a backslash before such a quote, give {}; if it quotes no cell, give {}",
      option("quote", "backslash"), option("quote", "none"));
}

/// What names share when they differ only in case or in what joins their words.
std::string name_key(std::string_view name) {
  std::string key = is_utf8(name) ? standard_spelling(tidied(name)) : std::string(name);
  std::ranges::replace_if(
      key, [](char c) { return c == '_' || c == '-'; }, ' ');
  return key;
}

}  // namespace

std::vector<std::size_t> OpenTable::answering_to(const std::string& name) const {
  const auto positions = [&](const auto& matches) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < layout_.columns.size(); ++i) {
      if (matches(layout_.columns[i])) {
        found.push_back(i);
      }
    }
    return found;
  };
  if (has_column(layout_.columns, name)) {
    return positions([&](const std::string& column) { return column == name; });
  }
  const std::string key = name_key(name);
  return positions([&](const std::string& column) { return name_key(column) == key; });
}

bool OpenTable::has(const Columns& wanted) const {
  return std::ranges::none_of(wanted,
                              [&](const std::string& name) { return answering_to(name).empty(); });
}

bool OpenTable::same_column(const std::string& first, const std::string& second) const {
  return first == second || (has({first}) && answering_to(first) == answering_to(second));
}

std::vector<std::size_t> OpenTable::find(const Columns& wanted) const {
  std::vector<std::size_t> positions;
  for (const std::string& name : wanted) {
    const std::vector<std::size_t> found = answering_to(name);
    if (found.empty()) {
      refuse_unknown(name);
    }
    if (found.size() > 1) {
      throw InputError(message("repeated-column-name",
                               "{}: columns {} and {} are both named {}; give the one that you do "
                               "not mean another name, as in {}",
                               input_name(table_.path), found[0] + 1, found[1] + 1, in_quotes(name),
                               option_for_column("rename", std::to_string(found[1] + 1), "other")));
    }
    const auto earlier =
        static_cast<std::size_t>(std::ranges::find(positions, found.front()) - positions.begin());
    if (earlier < positions.size() && wanted[earlier] != name) {
      throw InputError(fmt::format("{}: {} and {} are the same column", input_name(table_.path),
                                   in_quotes(wanted[earlier]), in_quotes(name)));
    }
    positions.push_back(found.front());
  }
  return positions;
}

void OpenTable::refuse_unknown(const std::string& name) const {
  if (!table_.header) {
    // The nearest number would be no help, and a stray first line is the likelier cause.
    refuse(fmt::format(
        "has no column {}: without a header, columns go by number, and its first row has {} (the "
        "separator is {})",
        in_quotes(name), cells_in_words(layout_.columns.size()),
        separator_name(layout_.separator)));
  }
  if (table_.source) {
    throw InputError(fmt::format("{}: {}", input_name(table_.path),
                                 unknown_column_message(name, layout_.columns)));
  }
  if (!name.empty() && name.find_first_not_of("0123456789") == std::string::npos) {
    refuse(message("unknown-column",
                   "has no column {}; if its first row is data, give {}, and columns go by number",
                   in_quotes(name), option("no-header")));
  }
  throw InputError(message(
      "unknown-column", "{}: {}{}", input_name(table_.path),
      unknown_column_message(name, Columns(layout_.columns.begin(),
                                           layout_.columns.end() - std::ssize(cell_columns_))),
      unknown_column_hint(name)));
}

Message OpenTable::unknown_column_hint(const std::string& name) const {
  const std::string top = text_->file->text_at(0, kSearchedBytes);
  const std::string key = name_key(name);
  for (const SampleRow& row : sample_rows(top, 0, layout_.separator, false, kSearchedRows)) {
    const std::size_t above = count_line_ends(std::string_view(top).substr(0, row.begin));
    if (above != layout_.skipped_lines &&
        std::ranges::any_of(row.cells, [&](auto cell) { return name_key(cell) == key; })) {
      return compose(" (line {} has that name; if it is the header, give {})", above + 1,
                     option("skip", std::to_string(above)));
    }
  }
  if (findings().windows_1252 && !is_ascii(name)) {
    return compose(" (the file is not UTF-8, and was read as Windows-1252; {} names another)",
                   option("encoding"));
  }
  if (joins_columns_with_commas(top)) {
    return " (the file has two separators, commas and then tabs; replace each tab by a comma)";
  }
  if (layout_.columns.size() == 1) {
    return compose(" (give the separator with {}, or the number of lines above the table with {})",
                   option("sep"), option("skip"));
  }
  return layout_.remarks.warnings.empty() ? "" : compose(" ({})", layout_.remarks.warnings.front());
}

void OpenTable::check_width(std::size_t columns) const {
  if (columns > kMaxColumns) {
    refuse(fmt::format("has {} columns, and the limit is {}; save only those that you need{}",
                       columns, kMaxColumns, table_.source ? "" : ", or check its line ends"));
  }
}

void OpenTable::check_quotes_above_data(std::string_view top, Sample rows,
                                        std::size_t width) const {
  if (table_.allow_rows_in_cells) {
    return;
  }
  std::vector<CellSpan> cells;
  for (const SampleRow& row : rows) {
    parse_row(top, row.begin, layout_.separator, kMaxRowBytes, cells);
    if (const auto fault = find_rows_in_cell(top, cells, layout_.separator, width)) {
      refuse_row(*fault, top, 1);
    }
  }
}

/// Where the last cells are filled, the first row is refused as ragged, with a hint.
void OpenTable::check_for_row_names(Sample rows) const {
  if (has_short_header_ && shape_.must_be_empty == 1 && !shape_.trailing_varies &&
      may_have_row_names(rows) && !starts_with_id_column(rows)) {
    refuse(message("ambiguous-row-names",
                   "has one cell more in its rows than in its header. If the rows start with row "
                   "names, as R writes them, give {}; if they end in a separator, give {}",
                   option("row-names", "yes"), option("row-names", "no")));
  }
}

Message OpenTable::ragged_row_hint(std::size_t cells, std::string_view row) const {
  if (cells < shape_.columns) {
    const std::size_t notes =
        count_note_lines(*text_->file, rows_end_, layout_.separator, shape_.columns, row);
    const Message note =
        notes > 0 ? compose("If it is a note below the table, give {}",
                            option("skip-last", std::to_string(table_.skip_last + notes)))
                  : compose("If it is a note below the table, {} leaves out N lines",
                            option("skip-last", "N"));
    return table_.row_names.value_or(false) && cells + 1 == shape_.columns
               ? compose("That includes the column that {} adds. {}", option("row-names"), note)
               : note;
  }
  const Message usual =
      compose("Quote a cell that holds the separator, or leave out titles with {}", option("skip"));
  return has_short_header_ && cells == shape_.columns + 1
             ? compose("If the rows start with row names, as R writes them, give {}. {}",
                       option("row-names", "yes"), usual)
             : usual;
}

void OpenTable::refuse(const Message& predicate) const {
  throw InputError(compose("{} {}", input_name(table_.path), predicate));
}

void OpenTable::refuse_line(std::uint64_t line, const Message& reason) const {
  if (is_grouped_table(table_)) {
    throw InputError(compose("{}: {}", input_name(table_.path), reason));
  }
  if (table_.source) {
    throw InputError(compose("row {} of {}: {}", line, input_name(table_.path), reason));
  }
  throw InputError(compose("{}, line {}: {}", input_name(table_.path), line, reason));
}

void OpenTable::refuse_row(const ParsedRow& row, std::string_view text,
                           std::uint64_t first_line) const {
  const std::uint64_t line = first_line + count_line_ends(text.substr(0, row.offset));
  switch (row.status) {
    case RowStatus::kRagged: {
      const std::string_view rest = text.substr(row.offset);
      refuse_line(line,
                  compose("the row has {}, but the {} has {} (the separator is {}): {}. {}",
                          cells_in_words(row.cells), table_.header ? "header" : "first row",
                          shape_.columns, separator_name(layout_.separator),
                          in_quotes(rest.substr(0, rest.find_first_of("\r\n"))),
                          ragged_row_hint(row.cells, rest.substr(0, rest.find_first_of("\r\n")))));
    }
    case RowStatus::kRowsInCell:
      refuse_line(line, message("rows-in-cell",
                                "a quote opens here and closes on line {}, which makes one cell of "
                                "lines that look like rows. Delete the two quotes if they are "
                                "stray; if it really is one cell, give {}",
                                line + row.lines - 1, option("allow-rows-in-cells")));
    case RowStatus::kTextAfterQuote:
      refuse_line(line, compose("a quoted cell starts here and has text after its closing quote; a "
                                "quote is missing, or one inside the cell must be doubled. {}",
                                other_quoting()));
    case RowStatus::kQuoteTooLong:
      refuse_line(line, fmt::format("a quote opens here and is not closed within {} bytes, the "
                                    "limit on a row; close it, or shorten the cell",
                                    settings_.max_row_bytes));
    case RowStatus::kTooLong:
      refuse_line(line, fmt::format("the row is longer than the limit of {} bytes; shorten its "
                                    "cells, or check the line ends",
                                    settings_.max_row_bytes));
    default:
      refuse_line(line, compose("a quote opens here and is never closed. {}", other_quoting()));
  }
}

}  // namespace leakbound
