#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "table/csv/csv_index.h"
#include "table/csv/csv_row.h"

namespace leakbound {

/// No count and no error depends on the first two. Tests and benchmarks vary them.
struct ReadSettings {
  bool vectorised = true;
  /// Small enough for a chunk to stay in the processor's cache.
  std::size_t chunk_bytes = std::size_t{256} << 10U;
  std::size_t max_row_bytes = kMaxRowBytes;
};

/// What the rows of a table look like.
struct RowShape {
  /// The cells that mean something. Any after them come from trailing separators.
  std::size_t columns = 1;
  std::size_t cells = 1;
  /// How many of the last cells lie beyond the header.
  std::size_t must_be_empty = 0;
  /// Whether a row whose last column is filled may have any number of trailing separators.
  bool trailing_varies = false;
  bool keep_empty_rows = false;
  /// Whether a quoted cell may hold lines that look like rows.
  bool allow_rows_in_cells = false;
};

struct Scan {
  /// The wanted cells of each row in turn.
  std::vector<CellSpan> cells;
  /// The bytes and the physical lines that the sound rows take up.
  std::size_t bytes = 0;
  std::size_t lines = 0;
  /// Those that were skipped. A blank line is a row only in a table of one column.
  std::size_t empty_rows = 0;
  /// The row that ended the scan early.
  std::optional<ParsedRow> stopped_at;
};

/// Finds some of the cells of each row in a text that starts at a row.
class CsvScanner {
 public:
  /// `wanted` holds positions of columns.
  CsvScanner(char separator, const RowShape& shape, std::vector<std::size_t> wanted,
             const ReadSettings& settings);

  /// When vectorised, needs kTextPadding after `text`. The next call overwrites the result.
  const Scan& scan(std::string_view text);

 private:
  enum class Verdict { kData, kSkipped, kFaulty };

  /// Returns whether it took any.
  bool take_simple_rows(std::string_view text);
  void take_one_row(std::string_view text);
  /// Parses the row at `start` into row_.
  Verdict judge_row(std::string_view text, std::size_t start, ParsedRow& row);
  [[nodiscard]] bool fits_shape(std::string_view text, std::size_t cells) const;

  char separator_;
  RowShape shape_;
  std::vector<std::size_t> wanted_;
  ReadSettings settings_;
  CsvIndex index_;
  std::vector<CellSpan> row_;
  Scan scan_;
};

}  // namespace leakbound
