#pragma once

#include <filesystem>
#include <string>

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

}  // namespace leakbound
