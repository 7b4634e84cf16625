#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "release/write/release_file.h"
#include "table/arrow/arrow_export.h"

namespace leakbound {

/// Hands a release to a sink, as record batches. Unless it is committed, it abandons the sink.
class ReleaseBatches {
 public:
  ReleaseBatches(std::shared_ptr<ArrowSink> sink, const ReleaseShape& shape, const Routes& routes);
  ReleaseBatches(const ReleaseBatches&) = delete;
  ReleaseBatches& operator=(const ReleaseBatches&) = delete;
  ~ReleaseBatches();

  void add(const Batch& batch);
  void add_count(std::uint32_t line, std::uint64_t rows);
  void finish();
  void commit();

 private:
  struct LabelColumn {
    /// Sorted.
    std::shared_ptr<const Texts> labels;
    std::vector<std::int32_t> index_by_line;
  };

  void flush();

  std::shared_ptr<ArrowSink> sink_;
  bool with_ids_;
  bool with_counts_;
  std::vector<LabelColumn> columns_;
  // The rows that have not been handed over.
  std::vector<std::uint32_t> lines_;
  Texts ids_;
  std::vector<std::int64_t> counts_;
  bool has_written_ = false;
  bool is_committed_ = false;
};

}  // namespace leakbound
