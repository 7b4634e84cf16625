#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/held_column.h"
#include "release/write/begun_sink.h"
#include "table/csv/csv_writer.h"
#include "table/read/table_cache.h"

namespace leakbound {

/// Columns from memory, written to a CSV file or a sink. Until commit(), any old file stays whole.
class ColumnsFile {
 public:
  ColumnsFile(const Destination& destination, const ReleaseShape& shape, Readers readers);

  /// Writes `rows` in that order, and does all that can fail. `cache` may interrupt it.
  void write(const std::vector<const HeldColumn*>& columns, std::span<const std::uint32_t> rows,
             const TableCache& cache);
  /// As OutputFile::read_back().
  [[nodiscard]] Descriptor read_back() {
    return csv_ ? csv_->file().read_back() : sink_->read_back();
  }
  void commit() { csv_ ? csv_->commit() : sink_->commit(); }

 private:
  std::optional<CsvWriter> csv_;
  std::unique_ptr<BegunSink> sink_;
};

}  // namespace leakbound
