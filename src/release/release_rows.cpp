#include "release/release_rows.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "release/kernel_lookup.h"
#include "release/row_order.h"
#include "release/sampler.h"
#include "table/columns.h"
#include "table/tally.h"

namespace leakbound {
namespace {

/// A label can be far longer than the row that it replaces, so the text of a chunk's outputs is
/// made in pieces of about this size.
constexpr std::size_t kPieceBytes = std::size_t{1} << 20U;

/// Aligned so that two workers never share a cache line.
struct alignas(128) Worker {
  /// Indexed by this worker's tuple numbers.
  std::vector<const Sampler*> samplers;
  /// The outputs of the current chunk, of which `formatted` have been turned into text.
  std::vector<std::uint32_t> drawn;
  std::size_t formatted = 0;
  std::string piece;

  void format_piece(const std::vector<std::string>& lines) {
    piece.clear();
    for (; formatted < drawn.size() && piece.size() < kPieceBytes; ++formatted) {
      piece += lines[drawn[formatted]];
    }
  }
};

}  // namespace

RowsRead release_rows(const CsvFile& file, const Columns& counted, const MechanismSpec& spec,
                      const RandomKey& key, CsvWriter& writer) {
  const KernelLookup lookup(spec);
  const std::vector<Sampler> samplers(spec.kernel.begin(), spec.kernel.end());
  std::vector<std::string> lines;
  lines.reserve(spec.outputs.size());
  for (const Cells& output : spec.outputs) {
    lines.push_back(writer.format_row(output));
  }

  std::vector<Worker> workers(worker_count(file));
  std::vector<RowOrder> orders;
  for (const Columns& watched : {spec.secret, spec.useful}) {
    if (has_columns(counted, watched)) {
      orders.emplace_back(counted, watched, workers.size());
    }
  }
  const auto find_sampler = [&](std::size_t number, const Cells& cells) {
    workers[number].samplers.push_back(&samplers[lookup.row_for(cells)]);
    for (RowOrder& order : orders) {
      order.add_tuple(number, cells);
    }
  };
  Tally tally(file, counted, {.on_new_tuple = find_sampler});
  const auto draw = [&](std::size_t number, const Rows& rows) {
    Worker& worker = workers[number];
    RandomStream random(key, rows.chunk);
    worker.drawn.clear();
    const auto tuples = tally.add(number, rows);
    for (RowOrder& order : orders) {
      order.add_rows(number, tuples);
    }
    for (const std::size_t tuple : tuples) {
      worker.drawn.push_back(worker.samplers[tuple]->draw(random.next()));
    }
    worker.formatted = 0;
    worker.format_piece(lines);
  };
  const auto write = [&](std::size_t number) {
    for (Worker& worker = workers[number]; !worker.piece.empty(); worker.format_piece(lines)) {
      writer.file().write(worker.piece);
    }
  };
  run_pass(file, tally.wanted(), {draw, write});
  RowsRead read{tally.counts(), {}};
  for (const RowOrder& order : orders) {
    if (order.is_grouped(read.counts)) {
      read.grouped_by = order.columns();
      break;
    }
  }
  return read;
}

}  // namespace leakbound
