#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/arrow.h"
#include "release/route/router.h"
#include "release/write/begun_sink.h"
#include "table/csv/csv_writer.h"
#include "table/read/open_table.h"

namespace leakbound {

/// Some drawn rows.
struct Batch {
  std::vector<std::uint32_t> lines;
  /// One for each row, or none.
  std::vector<std::string> ids;
  /// The text of some rows, and how many rows have been turned into text.
  std::string piece;
  std::size_t formatted = 0;
};

class ReleaseBatches;

/// Where a release is written: a CSV file or a sink. Until commit(), any old file stays whole.
class ReleaseFile {
 public:
  ReleaseFile(const Destination& destination, const ReleaseShape& shape, const Routes& routes);
  ReleaseFile(ReleaseFile&& other) noexcept;
  ReleaseFile& operator=(ReleaseFile&&) = delete;
  ~ReleaseFile();

  /// The part of the work that several threads can do at once.
  void prepare(Batch& batch) const;
  /// Takes prepared batches, one at a time.
  void write(Batch& batch);
  void write_count(std::uint32_t line, const Cells& cells, std::uint64_t rows);

  /// Does all that can fail.
  void finish();
  /// As OutputFile::read_back().
  [[nodiscard]] Descriptor read_back();
  void commit();

  /// Whether rows can reach a reader before commit(), and so cannot be taken back.
  [[nodiscard]] bool is_direct() { return csv_ && csv_->file().is_direct(); }

 private:
  void format_piece(Batch& batch) const;

  bool with_ids_;
  // Either the first two, or the last.
  std::optional<CsvWriter> csv_;
  std::vector<std::string> lines_;
  std::unique_ptr<ReleaseBatches> batches_;
};

/// The columns that a release of `file` has.
ReleaseShape shape_of(const OpenTable& file, const MechanismSpec& spec,
                      const ReleaseOptions& options);

/// Those of `file` that it neither replaces nor publishes.
Columns columns_left_out(const OpenTable& file, const MechanismSpec& spec,
                         const ReleaseOptions& options);

/// Hands a release to a sink, as record batches.
class ReleaseBatches {
 public:
  ReleaseBatches(std::shared_ptr<ArrowSink> sink, const ReleaseShape& shape, const Routes& routes);

  void add(const Batch& batch);
  void add_count(std::uint32_t line, std::uint64_t rows);
  void finish();
  [[nodiscard]] BegunSink& sink() { return sink_; }

 private:
  struct LabelColumn {
    /// Sorted.
    std::shared_ptr<const Texts> labels;
    std::vector<std::int32_t> index_by_line;
  };

  void flush();

  BegunSink sink_;
  bool with_ids_;
  bool with_counts_;
  std::vector<LabelColumn> columns_;
  // The rows that have not been handed over.
  std::vector<std::uint32_t> lines_;
  Texts ids_;
  std::vector<std::int64_t> counts_;
  bool has_written_ = false;
};

}  // namespace leakbound
