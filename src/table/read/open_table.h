#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/message.h"
#include "io/input_file.h"
#include "leakbound/table.h"
#include "table/csv/csv_scanner.h"
#include "table/csv/dialect.h"
#include "table/read/table_cache.h"

namespace leakbound {

class Respelling;

/// When a sheet is turned into CSV, this stands for a formula whose result was not saved. It stops
/// only a command that uses the cell.
inline constexpr std::string_view kUnsavedFormula = "<formula with no saved result>";

class UnreadAmounts;

/// A column that the table does not store: the cells of a learned mechanism.
struct CellColumn {
  std::shared_ptr<const detail::Learned> learned;
  /// The positions of the columns that its encoder reads.
  std::vector<std::size_t> inputs;
  /// Each pass adds to it.
  std::shared_ptr<UnreadAmounts> unread;
};

/// A table whose encoding, separator and header have been read from its first and last bytes. One
/// that comes from Arrow has only the names of its columns, and no text to read.
class OpenTable {
 public:
  explicit OpenTable(Table table, const ReadSettings& settings = {});

  /// Throws what reading `table` would throw for the grammar and the limits of its rows, as far as
  /// `start`, the first part of its text, can show.
  static void check_start(Table table, std::shared_ptr<TableText> start);

  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] const ReadSettings& settings() const { return settings_; }
  /// It lacks what only the rows can show, which findings() has. In a column's name, bytes that
  /// are not text are escaped.
  [[nodiscard]] const TableLayout& layout() const { return layout_; }
  [[nodiscard]] Findings& findings() const { return text_->findings; }
  [[nodiscard]] const RowShape& shape() const { return shape_; }
  /// They are the last columns of layout(), after those of shape().
  [[nodiscard]] const std::vector<CellColumn>& cell_columns() const { return cell_columns_; }
  /// The decimal mark of the weight column, when it is known.
  [[nodiscard]] std::optional<char> decimal_mark() const { return decimal_mark_; }

  /// Where the rows begin: after the titles and the header.
  [[nodiscard]] std::uint64_t rows_offset() const { return rows_offset_; }
  /// Where they end: at the end of the file, unless its last lines are left out.
  [[nodiscard]] std::uint64_t rows_end() const { return rows_end_; }
  [[nodiscard]] std::uint64_t rows_line() const { return rows_line_; }
  /// How many of `wanted` bytes there are to read at `offset`: fewer only at the end of the rows.
  [[nodiscard]] std::size_t readable(std::uint64_t offset, std::size_t wanted) const;
  /// Fills `bytes`, whose size readable() gave, and returns how many were read.
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> bytes) const;

  /// The position of each column. A name that no column has may be that of one in another case. The
  /// error names the file and what may have gone wrong in it.
  [[nodiscard]] std::vector<std::size_t> find(const Columns& wanted) const;
  /// Whether some column answers to each name. If several do, find() says so.
  [[nodiscard]] bool has(const Columns& wanted) const;
  /// Whether both names mean one column.
  [[nodiscard]] bool same_column(const std::string& first, const std::string& second) const;

  /// The text that a cell stands for, as it is counted. Throws an InputError without the
  /// file's name for bytes that are not text, and for kUnsavedFormula.
  [[nodiscard]] std::string cell_text(std::string_view raw) const;
  /// The same, but as it was written: it loses only its quotes, or else the padding that some files
  /// put beside their separators.
  [[nodiscard]] std::string written_text(std::string_view raw) const;
  /// As cell_text(), as the known values of the column at `position` spell it.
  [[nodiscard]] std::string value_in(std::size_t position, std::string_view raw) const;
  /// For the end of a pass. Throws InputError if value_in() made one value of two.
  void check_respellings() const;
  /// Whether floats in that column must be written with a decimal comma in order to be read back.
  [[nodiscard]] bool has_decimal_comma(std::size_t position) const;

  /// These throw InputError, naming the file. `text` is the part of it that begins at `first_line`.
  [[noreturn]] void refuse(const Message& predicate) const;
  [[noreturn]] void refuse_line(std::uint64_t line, const Message& reason) const;
  [[noreturn]] void refuse_row(const ParsedRow& row, std::string_view text,
                               std::uint64_t first_line) const;

 private:
  /// For check_start().
  OpenTable(std::shared_ptr<TableText> start, Table table);

  void read_ends();
  void describe_source();
  void check_width(std::size_t columns) const;
  void rename_columns();
  void learn_known_values();
  void add_cell_columns();
  [[nodiscard]] bool is_named(std::size_t position, const std::string& name) const;
  /// Returns false when it needs more than `bytes` bytes of the file.
  bool read_top(std::size_t bytes);
  /// Refuses stray quotes in `rows`, which the scanner will not see.
  void check_quotes_above_data(std::string_view top, Sample rows, std::size_t width) const;
  /// Refuses a table whose columns could be read in two ways, with row names or without.
  void check_for_row_names(Sample rows) const;
  [[nodiscard]] Message ragged_row_hint(std::size_t cells, std::string_view row) const;
  void settle_encoding(std::string_view top);
  void name_columns(std::string_view top, const std::vector<CellSpan>& first_row);
  /// `rows` begins with the header, if there is one.
  void describe(std::string_view top, const Dialect& dialect, Sample rows);
  [[nodiscard]] std::string checked_text(std::string_view raw) const;
  [[nodiscard]] std::optional<std::string> decoded(std::string bytes) const;
  [[nodiscard]] std::vector<std::size_t> answering_to(const std::string& name) const;
  [[noreturn]] void refuse_unknown(const std::string& name) const;
  [[nodiscard]] Message unknown_column_hint(const std::string& name) const;

  Table table_;
  ReadSettings settings_;
  std::shared_ptr<TableText> text_;
  TableLayout layout_;
  RowShape shape_;
  std::vector<CellColumn> cell_columns_;
  std::optional<char> decimal_mark_;
  std::map<std::size_t, std::shared_ptr<const Respelling>> respellings_;
  std::uint64_t rows_offset_ = 0;
  std::uint64_t rows_line_ = 1;
  std::uint64_t rows_end_ = 0;
  /// Whether a cell that is not UTF-8 is read as Windows-1252.
  bool may_be_windows_1252_ = false;
  /// Whether the first rows have one cell more than the header, and the caller has not said why.
  bool has_short_header_ = false;
  /// Whether the table goes on where `text_` ends.
  bool is_only_start_ = false;
};

}  // namespace leakbound
