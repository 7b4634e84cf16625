#include "release/write/columns_file.h"

#include <algorithm>
#include <utility>

namespace leakbound {
namespace {

void write_as_text(const std::vector<const HeldColumn*>& columns,
                   std::span<const std::uint32_t> rows, CsvWriter& csv) {
  Cells cells(columns.size());
  for (const std::uint32_t row : rows) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      cells[column] = columns[column]->cell(row);
    }
    csv.write_row(cells);
  }
}

void write_as_batch(const std::vector<const HeldColumn*>& columns,
                    std::span<const std::uint32_t> rows, BegunSink& sink) {
  std::vector<Owned<ArrowArray>> arrays;
  for (const HeldColumn* column : columns) {
    std::vector<std::int32_t> indices(rows.size());
    std::ranges::transform(rows, indices.begin(), [&](std::uint32_t row) {
      return static_cast<std::int32_t>(column->codes[row]);
    });
    arrays.push_back(export_labels(std::move(indices), column->values));
  }
  sink.write(std::move(arrays));
}

}  // namespace

ColumnsFile::ColumnsFile(const Destination& destination, const ReleaseShape& shape,
                         Readers readers) {
  if (destination.sink) {
    sink_ = std::make_unique<BegunSink>(destination.sink, shape, readers == Readers::kOwnerOnly);
  } else {
    csv_.emplace(destination.path, shape.columns, readers);
  }
}

void ColumnsFile::write(const std::vector<const HeldColumn*>& columns,
                        std::span<const std::uint32_t> rows, const TableCache& cache) {
  for (std::size_t first = 0; first < rows.size(); first += kBatchRows) {
    allow_interruption(cache);
    const auto batch = rows.subspan(first, std::min(kBatchRows, rows.size() - first));
    csv_ ? write_as_text(columns, batch, *csv_) : write_as_batch(columns, batch, *sink_);
  }
  csv_ ? csv_->file().finish() : sink_->finish();
}

}  // namespace leakbound
