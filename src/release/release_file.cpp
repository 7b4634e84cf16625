#include "release/release_file.h"

#include <algorithm>
#include <cstring>

#include "release/release_batches.h"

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

void ReleaseFile::commit() { csv_ ? csv_->commit() : batches_->commit(); }

}  // namespace leakbound
