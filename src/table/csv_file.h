#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "leakbound/table.h"
#include "table/csv_scanner.h"
#include "table/input_file.h"

namespace leakbound {

/// An open CSV file whose first row has been read.
class CsvFile {
 public:
  explicit CsvFile(Table table, const ReadSettings& settings = {});

  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] const ReadSettings& settings() const { return settings_; }
  [[nodiscard]] const InputFile& input() const { return input_; }
  /// A name that is not UTF-8 appears with those bytes escaped.
  [[nodiscard]] const TableLayout& layout() const { return layout_; }
  /// Where the rows begin: after the header, if there is one.
  [[nodiscard]] std::uint64_t rows_offset() const { return rows_offset_; }
  [[nodiscard]] std::uint64_t rows_line() const { return rows_line_; }

  /// Like find_columns(), with an error that names the file and what may have gone wrong in it.
  [[nodiscard]] std::vector<std::size_t> find(const Columns& wanted) const;

  /// Whether find() would find them all.
  [[nodiscard]] bool has(const Columns& wanted) const;
  /// The text that a cell of the file stands for, as it is counted.
  [[nodiscard]] std::string cell_text(std::string_view raw) const;

  /// These throw InputError, naming the file. `text` is the part of it that begins at `first_line`.
  [[noreturn]] void refuse(std::string_view predicate) const;
  [[noreturn]] void refuse_line(std::uint64_t line, std::string_view reason) const;
  [[noreturn]] void refuse_row(const ParsedRow& row, std::string_view text,
                               std::uint64_t first_line) const;

 private:
  /// Returns false when the first row needs more than `bytes` bytes of the file.
  bool read_first_row(std::size_t bytes);
  void name_columns(std::string_view text, const std::vector<CellSpan>& first_row);
  [[nodiscard]] std::string unknown_column_hint() const;

  Table table_;
  ReadSettings settings_;
  InputFile input_;
  TableLayout layout_;
  std::uint64_t rows_offset_ = 0;
  std::uint64_t rows_line_ = 1;
  bool header_is_utf8_ = true;
};

}  // namespace leakbound
