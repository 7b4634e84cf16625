#include "release/row_writer.h"

#include <cstring>
#include <limits>
#include <string_view>

#include "release/urn.h"

namespace leakbound {
namespace {

/// A label can be far longer than the row that it replaces, so the text of a chunk's outputs is
/// made in pieces of about this size.
constexpr std::size_t kPieceBytes = std::size_t{1} << 20U;
/// The streams that draw outputs are numbered by chunk, from zero.
constexpr std::uint64_t kShuffleStream = std::numeric_limits<std::uint64_t>::max();

}  // namespace

RowWriter::RowWriter(CsvWriter& csv, const Table& table, const Routes& routes,
                     const ReleaseOptions& options, const RandomKey& seed)
    : csv_(csv),
      shuffles_(options.shuffle),
      with_ids_(options.publish_id),
      random_(seed, kShuffleStream),
      held_(table.path) {
  lines_.reserve(routes.lines().size());
  for (std::uint32_t line = 0; line < routes.lines().size(); ++line) {
    lines_.push_back(csv.format_row(routes.cells(line)));
  }
}

void RowWriter::prepare(Batch& batch) const {
  if (with_ids_) {
    Cells row(2);
    for (std::string& id : batch.ids) {
      // The id as a cell, and a separator.
      row.front().swap(id);
      id = csv_.format_row(row);
      id.pop_back();
    }
  }
  batch.formatted = 0;
  if (!shuffles_) {
    format_piece(batch);
  }
}

void RowWriter::format_piece(Batch& batch) const {
  batch.piece.clear();
  std::size_t row = batch.formatted;
  for (; row < batch.lines.size() && batch.piece.size() < kPieceBytes; ++row) {
    if (with_ids_) {
      batch.piece += batch.ids[row];
    }
    batch.piece += lines_[batch.lines[row]];
  }
  batch.formatted = row;
}

void RowWriter::write(Batch& batch) {
  if (!shuffles_) {
    for (; !batch.piece.empty(); format_piece(batch)) {
      csv_.file().write(batch.piece);
    }
  } else if (with_ids_) {
    for (std::size_t row = 0; row < batch.lines.size(); ++row) {
      batch.ids[row].append(reinterpret_cast<const char*>(&batch.lines[row]),
                            sizeof(std::uint32_t));
      held_.add({random_.next(), random_.next()}, batch.ids[row]);
    }
  }
}

void RowWriter::finish(const Drawn& drawn) {
  if (shuffles_ && with_ids_) {
    held_.drain([&](const Tag& /*tag*/, std::string_view text) {
      std::uint32_t line = 0;
      const std::size_t id_bytes = text.size() - sizeof(line);
      std::memcpy(&line, text.data() + id_bytes, sizeof(line));
      csv_.file().write(text.substr(0, id_bytes));
      csv_.file().write(lines_[line]);
    });
  } else if (shuffles_) {
    // Rows with the same line are alike, so their numbers are all that had to be kept.
    for (Urn urn(drawn.rows); !urn.empty();) {
      csv_.file().write(lines_[urn.take(random_)]);
    }
  }
}

}  // namespace leakbound
