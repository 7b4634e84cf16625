#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "leakbound/counts.h"

namespace leakbound {

/// A CSV file, and how to read it.
struct Table {
  std::filesystem::path path;
  /// Detected when unset.
  std::optional<char> separator{};
  /// Without a header the columns are named "1", "2" and so on.
  bool header = true;
  /// The column that says how often each row occurs.
  std::optional<std::string> weight{};
  /// Zero uses every core, up to eight. No result depends on it.
  unsigned threads = 0;
};

struct TableLayout {
  Columns columns;
  char separator = ',';
};

/// Reads only the start of the file.
TableLayout read_layout(const Table& table);

/// Counts the combinations of `columns` in one pass, in memory that does not grow with the rows.
Counts count(const Table& table, const Columns& columns);

/// Writes the counted columns and `count` as CSV; the last is `count_2` when a counted column has
/// that name. A failure leaves any old file whole.
void write_counts(const Counts& counts, const std::filesystem::path& path);

}  // namespace leakbound
