#include "release/write/row_writer.h"

#include <cstring>
#include <limits>

#include "release/draw/sampler.h"

namespace leakbound {
namespace {

constexpr std::size_t kShuffledBatchRows = 8192;
/// The streams that draw outputs are numbered by chunk, from zero.
constexpr std::uint64_t kShuffleStream = std::numeric_limits<std::uint64_t>::max();

}  // namespace

RowWriter::RowWriter(ReleaseFile& file, const Table& table, const ReleaseOptions& options,
                     const RandomKey& seed)
    : file_(file),
      cache_(table.internal.cache),
      shuffles_(options.shuffle),
      with_ids_(options.publish_id),
      random_(seed, kShuffleStream),
      held_(table.path) {}

void RowWriter::prepare(Batch& batch) const {
  if (!shuffles_) {
    file_.prepare(batch);
  }
}

void RowWriter::write(Batch& batch) {
  if (!shuffles_) {
    file_.write(batch);
  } else if (with_ids_) {
    for (std::size_t row = 0; row < batch.lines.size(); ++row) {
      batch.ids[row].append(reinterpret_cast<const char*>(&batch.lines[row]),
                            sizeof(std::uint32_t));
      held_.add({random_.next(), random_.next()}, batch.ids[row]);
    }
  }
}

void RowWriter::write_shuffled(Batch& batch) {
  allow_interruption(cache_);
  file_.prepare(batch);
  file_.write(batch);
  batch.lines.clear();
  batch.ids.clear();
}

void RowWriter::finish(const Drawn& drawn) {
  if (!shuffles_) {
    return;
  }
  Batch batch;
  const auto add = [&](std::size_t line) {
    batch.lines.push_back(static_cast<std::uint32_t>(line));
    if (batch.lines.size() == kShuffledBatchRows) {
      write_shuffled(batch);
    }
  };
  if (with_ids_) {
    held_.drain([&](const Tag& /*tag*/, std::string_view text) {
      std::uint32_t line = 0;
      const std::size_t id_bytes = text.size() - sizeof(line);
      std::memcpy(&line, text.data() + id_bytes, sizeof(line));
      batch.ids.emplace_back(text.substr(0, id_bytes));
      add(line);
    });
  } else {
    // Rows with the same line are alike, so their numbers are all that had to be kept.
    for (Urn urn(drawn.rows); !urn.empty();) {
      add(urn.take(random_));
    }
  }
  write_shuffled(batch);
}

}  // namespace leakbound
