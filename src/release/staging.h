#pragma once

#include <filesystem>
#include <memory>

#include "io/output_file.h"
#include "leakbound/arrow.h"
#include "leakbound/release.h"
#include "release/write/release_file.h"
#include "store/random.h"
#include "table/read/open_table.h"

// Each function writes a file in full and leaves its commit() to the caller, so that a release, its
// mechanism and its codebook can replace the old ones together or not at all.

namespace leakbound {

/// A sink that can publish an index beside each row, as a pandas frame does.
class IndexedSink : public ArrowSink {
 public:
  /// The table's rows in the order of that index; null when there is none, or they are so already.
  /// The release warns when that order follows the secret.
  [[nodiscard]] virtual std::shared_ptr<const ArrowSource> rows_by_index() const = 0;
};

/// Null for any other sink, and for none.
inline std::shared_ptr<const ArrowSource> rows_by_index(const ArrowSink* sink) {
  const auto* indexed = dynamic_cast<const IndexedSink*>(sink);
  return indexed == nullptr ? nullptr : indexed->rows_by_index();
}

/// `file`, with the rows that rows_by_index() gave.
inline OpenTable in_order_of_index(const OpenTable& file, std::shared_ptr<const ArrowSource> rows) {
  Table sorted = file.table();
  sorted.source = std::move(rows);
  sorted.path = "<the frame in the order of its index>";
  return OpenTable(std::move(sorted));
}

struct StagedRelease {
  Release result;
  ReleaseFile file;
};

/// Tests give a key in order to repeat. It stays out of the public API, because a key that is
/// guessed or used twice voids the guarantee.
[[nodiscard]] StagedRelease stage_release(const OpenTable& file, const Mechanism& mechanism,
                                          const Destination& output, const ReleaseOptions& options,
                                          const RandomKey& key = key_from_system());
[[nodiscard]] StagedRelease stage_release(const OpenTable& file, const Mechanism& mechanism,
                                          const std::filesystem::path& output,
                                          const ReleaseOptions& options,
                                          const RandomKey& key = key_from_system());

}  // namespace leakbound
