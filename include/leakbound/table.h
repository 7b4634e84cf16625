#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/counts.h"
#include "leakbound/message.h"

namespace leakbound {

/// What becomes of cells that may be one value written in two ways.
enum class Lookalikes {
  kRefuse,  ///< An InputError names both.
  kKeep,    ///< They are counted apart. CodingRules can merge them.
};

/// How a quote inside a cell of a CSV file is written.
enum class Quoting {
  kDoubled,    ///< As in RFC 4180.
  kBackslash,  ///< After a backslash.
  kNone,       ///< No cell is quoted, and every quote is plain text.
};

class ArrowSource;

namespace detail {

struct Learned;

/// The open and unpacked files that a Table shares with its copies. They go with the last copy.
class TableCache {
 public:
  struct State;

  TableCache();
  // Declared so that a move copies too, and leaves no cache without a state.
  TableCache(const TableCache&) = default;
  TableCache& operator=(const TableCache&) = default;

  [[nodiscard]] State& state() const { return *state_; }

 private:
  std::shared_ptr<State> state_;
};

struct TableInternals {
  /// For some columns, the values that a mechanism knows. Programs write one truth value, number or
  /// time in different ways, so a cell that is none of these, but equals just one, is read as it.
  std::map<std::string, Cells> known_values{};
  TableCache cache{};
  /// For a workbook, which only the Python package can open: the sheet, by name or number.
  std::optional<std::string> sheet{};
  /// The columns whose bins expect a decimal comma, so that floats from Arrow must be given one.
  Columns decimal_comma_columns{};
  /// The table gets a further column for the cells of each, unless it has one of that name.
  std::vector<std::shared_ptr<const Learned>> learned{};
};

}  // namespace detail

/// A table, and how to read it: a CSV file, or Arrow data. Whatever is left unset is detected.
/// A Table and its copies can read a pipe more than once, and unpack a compressed file only once.
struct Table {
  /// "-" is standard input. The data may be compressed with gzip or zstd.
  std::filesystem::path path;
  /// A space stands for any run of spaces and tabs.
  std::optional<char> separator{};
  /// Without a header the columns are named "1", "2" and so on.
  bool header = true;
  /// The column that says how often each row occurs.
  std::optional<std::string> weight{};
  /// Zero uses every core, up to eight. No result depends on it.
  unsigned threads = 0;

  /// The file's character encoding, by any name that iconv knows, such as "UTF-16". It has nothing
  /// to do with a Coding, which is how cells become categories.
  std::optional<std::string> encoding{};
  /// The lines above the table.
  std::optional<std::size_t> skip_lines{};
  /// The rows between the header and the data, such as a row of units.
  std::size_t skip_after_header = 0;
  /// The lines below the table, such as totals and notes. Empty ones are not counted.
  std::size_t skip_last = 0;
  /// Whether a row of nothing but separators is a row of empty cells. When unset, it is one only in
  /// a table of one column.
  std::optional<bool> keep_empty_rows{};
  /// New names for columns, by their position counted from 1.
  std::map<std::size_t, std::string> rename{};
  /// '.' or ',', in the weight and survey weight columns.
  std::optional<char> decimal_mark{};

  /// Keeps the padding and the Unicode form of each cell.
  bool exact_text = false;
  /// For text that differs only in case, spacing or a final full stop.
  Lookalikes spellings = Lookalikes::kRefuse;
  /// For 1 beside 1.0. A code such as 01 is never a number.
  Lookalikes numbers = Lookalikes::kRefuse;
  /// A column that is counted like any other, but whose cells are weights: they are read as the
  /// weight column's are, and come out as plain decimals.
  std::optional<std::string> survey_weight{};
  /// Columns whose cells are not categories, so that lookalikes in them are always kept: ids, and
  /// numbers or dates that will be binned.
  Columns not_categories{};

  /// Rows that come from Arrow (see arrow.h). `path` then only names them in messages, and the
  /// options about a file's text must be left unset.
  std::shared_ptr<const ArrowSource> source{};

  /// Whether each row starts with a name that has no cell in the header, as R's write.table writes
  /// it. The names become the first column, `row.names`.
  std::optional<bool> row_names{};
  /// Accepts a quoted cell whose lines look like rows of the table. Such a cell is otherwise
  /// refused, because two stray quotes make one of all the rows between them.
  bool allow_rows_in_cells = false;
  Quoting quote = Quoting::kDoubled;

  detail::TableInternals internal{};
};

/// How a table is read.
struct TableLayout {
  Columns columns;
  char separator = ',';
  /// The file's character encoding.
  std::string encoding = "UTF-8";
  /// "gzip", "zstd" or empty.
  std::string compression{};
  /// The lines above the table.
  std::size_t skipped_lines = 0;
  /// The rows of nothing but separators that were skipped.
  std::uint64_t empty_rows = 0;
  /// Each guess that was made, and the flag that overrules it. None for plain UTF-8 with commas.
  std::vector<std::string> notes{};
  /// What suggests that the table is being misread, such as a row of totals.
  std::vector<std::string> warnings{};
  detail::Remarks remarks{};
};

/// Looks only at the two ends of the table. What shows in the rows between, such as empty rows, is
/// included once this Table or a copy of it has been counted or released.
TableLayout read_layout(const Table& table);

/// Counts the combinations of `columns` in one pass, in memory that does not grow with the rows.
/// The header may spell them in another case; the counts have the names that were asked for.
Counts count(const Table& table, const Columns& columns);

/// Writes the counted columns and `count` as CSV; the last is `count_2` when a counted column has
/// that name. A failure leaves any old file whole.
void save_counts(const Counts& counts, const std::filesystem::path& path);

}  // namespace leakbound
