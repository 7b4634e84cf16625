#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/output_file.h"
#include "leakbound/counts.h"

namespace leakbound {

/// Writes a header and rows that the reader reads back unchanged, without being told the
/// separator. That is a comma, or a tab when the name ends in .tsv. Lines end in LF. A further
/// .gz or .zst compresses the file. The last column needs a name, and no name a zero byte.
class CsvWriter {
 public:
  CsvWriter(const std::filesystem::path& path, const Columns& columns,
            Readers readers = Readers::kUsual);

  void write_row(const Cells& cells) { file_.write(format_row(cells)); }
  /// Until this is called, any old file stays whole.
  void commit() { file_.commit(); }

  /// For a caller that writes the same few rows many times: format each once, and write to file().
  [[nodiscard]] std::string format_row(const Cells& cells) const;
  OutputFile& file() { return file_; }

 private:
  OutputFile file_;
  char separator_;
};

/// What a column holds, for formats that have types. In all but text, an empty cell is a null.
enum class CellKind { kText, kWhole, kReal, kBoolean };

/// A small table of results, with each cell as it is written in CSV.
struct TextTable {
  Columns columns;
  std::vector<Cells> rows{};
  /// One for each column. When empty, all are text.
  std::vector<CellKind> kinds{};
};

/// What save_counts() writes.
TextTable counts_table(const Counts& counts);

/// Writes the table in full as CSV, and leaves its commit() to the caller.
[[nodiscard]] OutputFile stage_csv(const TextTable& table, const std::filesystem::path& path,
                                   Readers readers = Readers::kUsual);

}  // namespace leakbound
