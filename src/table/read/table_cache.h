#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "io/compression.h"
#include "io/input_file.h"
#include "leakbound/table.h"

namespace leakbound {

using detail::TableCache;

/// Has `check` called, from any thread and from several at once, for each chunk that a table with
/// this cache reads, unpacks or shuffles. It stops the work by throwing, and what it throws comes
/// out unchanged, before anything is committed. Set it before the tables are read.
void interrupt_with(const TableCache& cache, std::function<void()> check);

/// Runs that check, if there is one.
void allow_interruption(const TableCache& cache);

/// What only the rows of a table can show. Passes add to it as they go.
struct Findings {
  std::atomic<std::uint64_t> empty_rows = 0;
  std::atomic<bool> windows_1252 = false;
  std::atomic<bool> tidied_cells = false;
  std::atomic<bool> decimal_comma = false;
  std::atomic<bool> repeated_header = false;
  std::atomic<bool> respelled_cells = false;
  /// Whether a key drew an id that is a whole number but is not written as an integer, such as 7.0.
  std::atomic<bool> decimal_ids = false;
};

/// The text of a table: unpacked, and in UTF-8 unless its encoding is still open.
struct TableText {
  /// Null for a table from Arrow.
  std::shared_ptr<const InputFile> file;
  Compression compression = Compression::kNone;
  /// What it was saved in, when the caller or its first bytes said so.
  std::optional<std::string> encoding;
  Findings findings;
};

/// Opens the table, or takes it from its cache when the file has not changed.
std::shared_ptr<TableText> open_text(const Table& table);

/// Opens the table's file now, and has every later pass read that same file. Otherwise a file that
/// is replaced is opened again, and two passes read two tables. Any path but a regular file that
/// can be opened is left for the reader to take or refuse.
void pin_file(const Table& table);

/// Has the table read from `file`, which holds CSV text, in place of its path.
void substitute_text(const Table& table, Descriptor file);

/// `layout`, with the findings so far in its fields and notes.
TableLayout with_findings(TableLayout layout, const Findings& findings);

void remember_layout(const Table& table, const TableLayout& layout);
/// How each table that shares the cache was last read, findings included.
std::map<std::filesystem::path, TableLayout> layouts_read(const TableCache& cache);

}  // namespace leakbound
