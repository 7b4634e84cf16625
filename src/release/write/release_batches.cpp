#include "release/write/release_batches.h"

#include <fmt/core.h>

#include <map>
#include <string_view>
#include <utility>

#include "leakbound/error.h"

namespace leakbound {
namespace {

/// Enough for a sink in Python to spend its time on the rows, and not on the call.
constexpr std::size_t kBatchRows = std::size_t{128} << 10U;

Owned<ArrowSchema> schema_of(const ReleaseShape& shape) {
  std::vector<Owned<ArrowSchema>> fields;
  for (std::size_t i = 0; i < shape.columns.size(); ++i) {
    FieldType type = shape.with_ids && i == 0 ? FieldType::kText : FieldType::kLabel;
    type = shape.with_counts && i + 1 == shape.columns.size() ? FieldType::kCount : type;
    Metadata metadata;
    if (const auto origin = shape.origins[i]) {
      metadata["leakbound.origin"] = std::to_string(*origin);
    }
    fields.push_back(export_field(type, shape.columns[i], metadata));
  }
  return export_schema(std::move(fields),
                       {{"leakbound.in_order", shape.in_order ? "true" : "false"}});
}

}  // namespace

ReleaseBatches::ReleaseBatches(std::shared_ptr<ArrowSink> sink, const ReleaseShape& shape,
                               const Routes& routes)
    : sink_(std::move(sink)), with_ids_(shape.with_ids), with_counts_(shape.with_counts) {
  const std::size_t kept = routes.spec().keep.size();
  for (std::size_t column = 0; column < kept + routes.spec().columns.size(); ++column) {
    const auto cell_of = [&](std::uint32_t line) -> std::string_view {
      return column < kept ? routes.kept_cells(line)[column]
                           : routes.output_cells(line)[column - kept];
    };
    std::map<std::string_view, std::int32_t> indices;
    for (std::uint32_t line = 0; line < routes.lines().size(); ++line) {
      indices.emplace(cell_of(line), 0);
    }
    Texts labels;
    for (auto& [label, index] : indices) {
      index = static_cast<std::int32_t>(labels.offsets.size() - 1);
      labels.add(label);
    }
    columns_.push_back({std::make_shared<const Texts>(std::move(labels)), {}});
    for (std::uint32_t line = 0; line < routes.lines().size(); ++line) {
      columns_.back().index_by_line.push_back(indices.at(cell_of(line)));
    }
  }
  try {
    sink_->begin(*schema_of(shape), false);
  } catch (...) {
    sink_->abandon();
    throw;
  }
}

ReleaseBatches::~ReleaseBatches() {
  if (!is_committed_) {
    sink_->abandon();
  }
}

void ReleaseBatches::add(const Batch& batch) {
  lines_.insert(lines_.end(), batch.lines.begin(), batch.lines.end());
  if (with_ids_) {
    for (const std::string& id : batch.ids) {
      ids_.add(id);
    }
  }
  if (lines_.size() >= kBatchRows) {
    flush();
  }
}

void ReleaseBatches::add_count(std::uint32_t line, std::uint64_t rows) {
  if (!std::in_range<std::int64_t>(rows)) {
    throw InputError(
        fmt::format("the count {} does not fit a 64-bit column; release to a CSV file", rows));
  }
  lines_.push_back(line);
  counts_.push_back(static_cast<std::int64_t>(rows));
}

void ReleaseBatches::flush() {
  std::vector<Owned<ArrowArray>> arrays;
  if (with_ids_) {
    arrays.push_back(export_texts(std::make_shared<const Texts>(std::exchange(ids_, {}))));
  }
  for (const LabelColumn& column : columns_) {
    std::vector<std::int32_t> indices(lines_.size());
    for (std::size_t row = 0; row < indices.size(); ++row) {
      indices[row] = column.index_by_line[lines_[row]];
    }
    arrays.push_back(export_labels(std::move(indices), column.labels));
  }
  if (with_counts_) {
    arrays.push_back(export_counts(std::exchange(counts_, {})));
  }
  lines_.clear();
  has_written_ = true;
  sink_->write(*export_batch(std::move(arrays)));
}

void ReleaseBatches::finish() {
  if (!lines_.empty() || !has_written_) {
    flush();
  }
  sink_->finish();
}

void ReleaseBatches::commit() {
  sink_->commit();
  is_committed_ = true;
}

}  // namespace leakbound
