#pragma once

#include <filesystem>
#include <vector>

#include "io/output_file.h"
#include "leakbound/counts.h"

namespace leakbound {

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
