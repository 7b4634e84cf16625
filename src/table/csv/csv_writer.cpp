#include "table/csv/csv_writer.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "io/file_kind.h"
#include "io/transcode.h"
#include "model/columns.h"
#include "table/csv/dialect.h"

namespace leakbound {
namespace {

char separator_for(const std::filesystem::path& path) {
  const auto name = compression_of_name(path) == Compression::kNone ? path : path.stem();
  return name.extension() == ".tsv" || name.extension() == ".TSV" ? '\t' : ',';
}

/// The reader takes the separator and the kind of file from the header, so a name is quoted when it
/// holds a usual separator, a control character or a byte order mark. A lone name is quoted when it
/// holds any separator.
bool could_mislead_detection(std::string_view name, bool alone) {
  return name.starts_with(kByteOrderMark) || name.starts_with("sep=") ||
         name.find_first_of(kUsualSeparators) != std::string_view::npos ||
         (alone && name.find_first_of(kRareSeparators) != std::string_view::npos) ||
         std::ranges::any_of(name, [](char c) { return static_cast<unsigned char>(c) < ' '; });
}

bool needs_quotes(std::string_view cell, char separator, bool alone) {
  // Lone cells with a separator in them could pass for a table below a title.
  if (alone && cell.find_first_of(kUsualSeparators) != std::string_view::npos) {
    return true;
  }
  return std::any_of(cell.begin(), cell.end(), [separator](char c) {
    return c == separator || c == '"' || c == '\n' || c == '\r';
  });
}

void append_quoted(std::string& line, std::string_view cell) {
  line += '"';
  for (const char c : cell) {
    line.append(c == '"' ? 2 : 1, c);
  }
  line += '"';
}

std::string format_line(const Cells& cells, char separator, bool is_header) {
  // Unquoted, a row of empty cells would be skipped.
  const bool is_empty = std::ranges::all_of(
      cells, [&](const std::string& cell) { return is_empty_row(cell, separator); });
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i > 0) {
      line += separator;
    }
    if ((i == 0 && is_empty) || needs_quotes(cells[i], separator, cells.size() == 1) ||
        (is_header && could_mislead_detection(cells[i], cells.size() == 1))) {
      append_quoted(line, cells[i]);
    } else {
      line += cells[i];
    }
  }
  return line + '\n';
}

constexpr std::uint64_t kLargestWhole = std::numeric_limits<std::int64_t>::max();

/// Whether the shortest text of the nearest double gives the weight back.
bool is_a_double(const Weight& weight) {
  std::array<char, 400> text{};  // Enough for any double.
  const auto written = std::to_chars(text.data(), text.data() + text.size(), weight.to_double(),
                                     std::chars_format::fixed);
  return std::string_view(text.data(), written.ptr) == weight.to_string();
}

}  // namespace

CsvWriter::CsvWriter(const std::filesystem::path& path, const Columns& columns, Readers readers)
    : file_(path, readers, compression_of_name(path)), separator_(separator_for(path)) {
  require_text_name(path);
  file_.write(format_line(columns, separator_, true));
}

std::string CsvWriter::format_row(const Cells& cells) const {
  return format_line(cells, separator_, false);
}

TextTable counts_table(const Counts& counts) {
  TextTable table{counts.columns(), {}, std::vector(counts.columns().size(), CellKind::kText)};
  table.columns.push_back(unused_name("count", counts.columns()));
  bool is_whole = true;
  bool fits_a_double = true;
  for (const auto& [cells, weight] : counts) {
    table.rows.emplace_back(cells).push_back(weight.to_string());
    is_whole = is_whole && weight.count() && *weight.count() <= kLargestWhole;
    fits_a_double = fits_a_double && is_a_double(weight);
  }
  // Counts must give the mechanism that their rows would, so no digit may be lost.
  const CellKind otherwise = fits_a_double ? CellKind::kReal : CellKind::kText;
  table.kinds.push_back(is_whole ? CellKind::kWhole : otherwise);
  return table;
}

OutputFile stage_csv(const TextTable& table, const std::filesystem::path& path, Readers readers) {
  CsvWriter writer(path, table.columns, readers);
  for (const Cells& row : table.rows) {
    writer.write_row(row);
  }
  writer.file().finish();
  return std::move(writer.file());
}

}  // namespace leakbound
