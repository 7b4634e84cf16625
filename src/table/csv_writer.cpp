#include "table/csv_writer.h"

#include <algorithm>
#include <string_view>

namespace leakbound {
namespace {

char separator_for(const std::filesystem::path& path) {
  return path.extension() == ".tsv" || path.extension() == ".TSV" ? '\t' : ',';
}

/// The reader takes the separator and the kind of file from the header, so a name is quoted when it
/// holds any separator, a control character or a byte order mark.
bool could_mislead_detection(std::string_view name) {
  return name.starts_with("\xef\xbb\xbf") || std::any_of(name.begin(), name.end(), [](char c) {
           return static_cast<unsigned char>(c) < ' ' || c == ',' || c == ';' || c == '|';
         });
}

bool needs_quotes(std::string_view cell, char separator, bool alone) {
  // A lone empty cell would look like a blank line, and one column is read as comma-separated.
  if (alone && (cell.empty() || cell.find(',') != std::string_view::npos)) {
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
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i > 0) {
      line += separator;
    }
    if (needs_quotes(cells[i], separator, cells.size() == 1) ||
        (is_header && could_mislead_detection(cells[i]))) {
      append_quoted(line, cells[i]);
    } else {
      line += cells[i];
    }
  }
  return line + '\n';
}

}  // namespace

CsvWriter::CsvWriter(const std::filesystem::path& path, const Columns& columns, Readers readers)
    : file_(path, readers), separator_(separator_for(path)) {
  file_.write(format_line(columns, separator_, true));
}

std::string CsvWriter::format_row(const Cells& cells) const {
  return format_line(cells, separator_, false);
}

}  // namespace leakbound
