#pragma once

#include "release/draw/ledger.h"
#include "release/draw/tag_sort.h"
#include "release/write/release_file.h"
#include "store/random.h"
#include "table/read/table_cache.h"

namespace leakbound {

/// Writes drawn rows in the table's order, or holds them back and writes them shuffled.
class RowWriter {
 public:
  RowWriter(ReleaseFile& file, const Table& table, const ReleaseOptions& options,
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
  void write_shuffled(Batch& batch);

  ReleaseFile& file_;
  TableCache cache_;
  bool shuffles_;
  bool with_ids_;
  RandomStream random_;
  /// Rows with ids all differ, so they are shuffled by sorting on random tags.
  TagSort held_;
};

}  // namespace leakbound
