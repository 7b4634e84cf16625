#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "release/ledger.h"
#include "release/random.h"
#include "release/tag_sort.h"
#include "table/csv_writer.h"

namespace leakbound {

/// The rows drawn for one chunk of a table.
struct Batch {
  std::vector<std::uint32_t> lines;
  /// One for each row, or none.
  std::vector<std::string> ids;
  /// The text of some rows, and how many rows have been turned into text.
  std::string piece;
  std::size_t formatted = 0;
};

/// Writes drawn rows in the table's order, or holds them back and writes them shuffled.
class RowWriter {
 public:
  RowWriter(CsvWriter& csv, const Table& table, const Routes& routes, const ReleaseOptions& options,
            const RandomKey& seed);

  /// The part of the work that several threads can do at once.
  void prepare(Batch& batch) const;
  /// Takes prepared batches one at a time, in the table's order.
  void write(Batch& batch);
  /// Writes what was held back. Committing is left to the caller.
  void finish(const Drawn& drawn);

  /// Whether the output shows, by position or by id, where each row stood in the table.
  [[nodiscard]] bool shows_order() const { return !shuffles_ || with_ids_; }

 private:
  void format_piece(Batch& batch) const;

  CsvWriter& csv_;
  bool shuffles_;
  bool with_ids_;
  std::vector<std::string> lines_;
  RandomStream random_;
  /// Rows with ids all differ, so they are shuffled by sorting on random tags.
  TagSort held_;
};

}  // namespace leakbound
