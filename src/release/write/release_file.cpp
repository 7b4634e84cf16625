#include "release/write/release_file.h"

#include <algorithm>
#include <cstring>

#include "coding/encoder.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {
namespace {

/// A label can be far longer than the row that it replaces, so the text of a chunk's outputs is
/// made in pieces of about this size.
constexpr std::size_t kPieceBytes = std::size_t{1} << 20U;
/// A line is stored with this much padding, and a short one is copied as this many bytes: a copy of
/// fixed size has no branch on the length to mispredict.
constexpr std::size_t kCopyBytes = 64;

}  // namespace

ReleaseFile::ReleaseFile(const Destination& destination, const ReleaseShape& shape,
                         const Routes& routes)
    : with_ids_(shape.with_ids) {
  if (destination.sink) {
    batches_ = std::make_unique<ReleaseBatches>(destination.sink, shape, routes);
    return;
  }
  csv_.emplace(destination.path, shape.columns);
  for (std::uint32_t line = 0; !shape.with_counts && line < routes.lines().size(); ++line) {
    lines_.push_back(csv_->format_row(routes.cells(line)) + std::string(kCopyBytes, '\0'));
  }
}

ReleaseFile::ReleaseFile(ReleaseFile&& other) noexcept = default;
ReleaseFile::~ReleaseFile() = default;

void ReleaseFile::prepare(Batch& batch) const {
  if (!csv_) {
    return;
  }
  if (with_ids_) {
    Cells row(2);
    for (std::string& id : batch.ids) {
      // The id as a cell, and a separator.
      row.front().swap(id);
      id = csv_->format_row(row);
      id.pop_back();
    }
  }
  batch.formatted = 0;
  format_piece(batch);
}

void ReleaseFile::format_piece(Batch& batch) const {
  std::size_t size = 0;
  std::size_t end = batch.formatted;
  for (; end < batch.lines.size() && size < kPieceBytes; ++end) {
    size += (with_ids_ ? batch.ids[end].size() : 0) + lines_[batch.lines[end]].size() - kCopyBytes;
  }
  batch.piece.resize(size + kCopyBytes);
  char* out = batch.piece.data();
  for (std::size_t row = batch.formatted; row < end; ++row) {
    if (with_ids_) {
      out = std::ranges::copy(batch.ids[row], out).out;
    }
    const std::string& line = lines_[batch.lines[row]];
    const std::size_t length = line.size() - kCopyBytes;
    if (length <= kCopyBytes) {
      std::memcpy(out, line.data(), kCopyBytes);
    } else {
      line.copy(out, length);
    }
    out += length;
  }
  batch.piece.resize(size);
  batch.formatted = end;
}

void ReleaseFile::write(Batch& batch) {
  if (!csv_) {
    batches_->add(batch);
    return;
  }
  for (; !batch.piece.empty(); format_piece(batch)) {
    csv_->file().write(batch.piece);
  }
}

void ReleaseFile::write_count(std::uint32_t line, const Cells& cells, std::uint64_t rows) {
  if (!csv_) {
    batches_->add_count(line, rows);
    return;
  }
  Cells row = cells;
  row.push_back(std::to_string(rows));
  csv_->write_row(row);
}

void ReleaseFile::finish() { csv_ ? csv_->file().finish() : batches_->finish(); }

void ReleaseFile::commit() { csv_ ? csv_->commit() : batches_->sink().commit(); }

Descriptor ReleaseFile::read_back() {
  return csv_ ? csv_->file().read_back() : batches_->sink().read_back();
}

ReleaseShape shape_of(const OpenTable& file, const MechanismSpec& spec,
                      const ReleaseOptions& options) {
  const Table& table = file.table();
  ReleaseShape shape{.columns = union_of({spec.keep, spec.columns}),
                     .with_ids = options.publish_id,
                     .with_counts = table.weight.has_value(),
                     .in_order = !options.shuffle && !table.weight};
  const auto origin_of = [&](const std::string& name) {
    return file.has({name}) ? std::optional(file.find({name}).front()) : std::nullopt;
  };
  for (const std::string& name : shape.columns) {
    const bool is_own = has_column(spec.keep, name) || has_column(spec.useful, name);
    shape.origins.push_back(is_own ? origin_of(name) : std::nullopt);
  }
  shape.has_learned_numbers = spec.learned != nullptr;
  if (options.publish_id) {
    shape.columns.insert(shape.columns.begin(), unused_name(*options.id, shape.columns));
    shape.origins.insert(shape.origins.begin(), origin_of(*options.id));
  }
  if (table.weight) {
    shape.columns.push_back(unused_name(table.header ? *table.weight : "count", shape.columns));
    shape.origins.emplace_back();
  }
  return shape;
}

Columns columns_left_out(const OpenTable& file, const MechanismSpec& spec,
                         const ReleaseOptions& options) {
  const std::vector<std::size_t> used = file.find(union_of(
      {spec.useful, spec.learned && !file.has(named_useful(spec)) ? Columns() : named_useful(spec),
       spec.keep, options.publish_id ? Columns{*options.id} : Columns{},
       file.table().weight ? Columns{*file.table().weight} : Columns{}}));
  Columns columns;
  for (std::size_t position = 0; position < file.layout().columns.size(); ++position) {
    if (std::ranges::find(used, position) == used.end()) {
      columns.push_back(file.layout().columns[position]);
    }
  }
  return columns;
}

ReleaseBatches::ReleaseBatches(std::shared_ptr<ArrowSink> sink, const ReleaseShape& shape,
                               const Routes& routes)
    : sink_(std::move(sink), shape, false),
      with_ids_(shape.with_ids),
      with_counts_(shape.with_counts) {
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
  sink_.write(std::move(arrays));
}

void ReleaseBatches::finish() {
  if (!lines_.empty() || !has_written_) {
    flush();
  }
  sink_.finish();
}

}  // namespace leakbound
