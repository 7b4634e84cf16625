#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "io/descriptor.h"
#include "leakbound/arrow.h"
#include "table/arrow/arrow_export.h"

namespace leakbound {

/// The columns of a release: perhaps an id, then the released cells, then perhaps a count.
struct ReleaseShape {
  Columns columns{};
  /// For each, the position of the table's column whose values it holds, if there is one.
  std::vector<std::optional<std::size_t>> origins{};
  bool with_ids = false;
  bool with_counts = false;
  /// Whether each row stands where it stood in the table.
  bool in_order = false;
  /// Whether the released cells are a learned mechanism's: a group's number, then its scores.
  bool has_learned_numbers = false;
};

/// Enough for a sink in Python to spend its time on the rows, and not on the call.
inline constexpr std::size_t kBatchRows = std::size_t{128} << 10U;

/// For a sink that writes one file, which a report gives the checksum of.
class WritesOneFile {
 public:
  virtual ~WritesOneFile() = default;
  /// As OutputFile::read_back().
  [[nodiscard]] virtual Descriptor read_back() const = 0;
};

/// A sink that has been told its columns. Unless it is committed, it is abandoned.
class BegunSink {
 public:
  BegunSink(std::shared_ptr<ArrowSink> sink, const ReleaseShape& shape, bool is_confidential);
  BegunSink(const BegunSink&) = delete;
  BegunSink& operator=(const BegunSink&) = delete;
  ~BegunSink();

  void write(std::vector<Owned<ArrowArray>> columns) {
    sink_->write(*export_batch(std::move(columns)));
  }
  void finish() { sink_->finish(); }
  /// It is not open unless the sink writes one file.
  [[nodiscard]] Descriptor read_back() const;
  void commit();

 private:
  std::shared_ptr<ArrowSink> sink_;
  bool is_committed_ = false;
};

}  // namespace leakbound
