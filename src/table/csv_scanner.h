#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "table/csv_index.h"
#include "table/csv_row.h"

namespace leakbound {

/// No count and no error depends on the first two. Tests and benchmarks vary them.
struct ReadSettings {
  bool vectorised = true;
  /// Small enough for a chunk to stay in the processor's cache.
  std::size_t chunk_bytes = std::size_t{256} << 10U;
  std::size_t max_row_bytes = kMaxRowBytes;
};

struct Scan {
  /// The wanted cells of each row in turn.
  std::vector<CellSpan> cells;
  /// The bytes and the physical lines that the sound rows take up.
  std::size_t bytes = 0;
  std::size_t lines = 0;
  /// The row that ended the scan early.
  std::optional<ParsedRow> stopped_at;
};

/// Finds some of the cells of each row in a text that starts at a row. Blank lines are skipped,
/// except in a table of one column, where they are empty cells.
class CsvScanner {
 public:
  /// `wanted` holds positions below `width`, the number of cells in a row.
  CsvScanner(char separator, std::size_t width, std::vector<std::size_t> wanted,
             const ReadSettings& settings);

  /// When vectorised, needs kTextPadding after `text`. The next call overwrites the result.
  const Scan& scan(std::string_view text);

 private:
  /// Returns whether it took any.
  bool take_simple_rows(std::string_view text);
  void take_one_row(std::string_view text);

  char separator_;
  std::size_t width_;
  std::vector<std::size_t> wanted_;
  ReadSettings settings_;
  CsvIndex index_;
  std::vector<CellSpan> row_;
  Scan scan_;
};

}  // namespace leakbound
