#include "table/read/hold_columns.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/limits.h"
#include "base/parallel.h"
#include "base/wording.h"
#include "leakbound/error.h"
#include "table/read/pass.h"
#include "table/read/remote_source.h"

namespace leakbound {
namespace {

/// A column while it is read: its cells are numbered by their raw bytes.
struct RawColumn {
  TextNumbers cells;
  Codes codes;
};

std::string text_in(const OpenTable& file, const WantedColumn& column, std::string_view raw) {
  return column.as_written ? file.written_text(raw) : file.value_in(column.position, raw);
}

void add_cell(const OpenTable& file, const WantedColumn& wanted, const Rows& rows,
              const CellSpan& cell, RawColumn& column) {
  const std::size_t known = column.cells.size();
  column.codes.push_back(column.cells.number_of(rows.raw(cell)));
  if (column.cells.size() == known) {
    return;
  }
  try {
    // Checked here, where an error can name its line.
    static_cast<void>(text_in(file, wanted, rows.raw(cell)));
  } catch (const InputError& error) {
    file.refuse_line(rows.line_of(cell),
                     compose("in column {}, {}", in_quotes(file.layout().columns[wanted.position]),
                             error.message()));
  }
}

}  // namespace

std::vector<HeldColumn> hold_columns(const OpenTable& file,
                                     const std::vector<WantedColumn>& wanted) {
  std::vector<std::size_t> positions(wanted.size());
  std::ranges::transform(wanted, positions.begin(), &WantedColumn::position);
  if (const RemoteSource* remote = remote_source_of(file.table())) {
    const std::set<std::size_t> in_order(positions.begin(), positions.end());
    remote->fetch({in_order.begin(), in_order.end()}, file.table().internal.cache);
  }
  std::vector<RawColumn> raw(wanted.size());
  std::vector<Rows> chunks(worker_count(file));
  const auto add_chunk = [&](std::size_t worker) {
    const Rows& rows = chunks[worker];
    if (raw.front().codes.size() + rows.cells.size() / wanted.size() > kMaxHeldRows) {
      file.refuse(fmt::format("has more than {} rows, which is the limit for groups",
                              with_commas(kMaxHeldRows)));
    }
    for (std::size_t first = 0; first < rows.cells.size(); first += wanted.size()) {
      for (std::size_t column = 0; column < wanted.size(); ++column) {
        add_cell(file, wanted[column], rows, rows.cells[first + column], raw[column]);
      }
    }
  };
  run_pass(file, positions,
           {[&](std::size_t worker, const Rows& rows) { chunks[worker] = rows; }, add_chunk});
  if (raw.front().codes.size() == 0) {
    file.refuse(file.table().source ? "has no rows" : "has a header but no rows");
  }
  std::vector<HeldColumn> columns(wanted.size());
  parallel_for(columns.size(), thread_count(file.table().threads), [&](std::size_t number) {
    RawColumn column = std::move(raw[number]);
    const Texts cells = std::exchange(column.cells, {}).take_texts();
    columns[number] =
        make_column(file.layout().columns[positions[number]], cells, column.codes,
                    [&](std::string_view cell) { return text_in(file, wanted[number], cell); });
  });
  return columns;
}

std::vector<HeldColumn> hold_named(const OpenTable& file, const Columns& names) {
  std::vector<WantedColumn> wanted;
  for (const std::size_t position : file.find(names)) {
    wanted.push_back({position, false});
  }
  std::vector<HeldColumn> columns = hold_columns(file, wanted);
  for (std::size_t number = 0; number < names.size(); ++number) {
    columns[number].name = names[number];
  }
  return columns;
}

}  // namespace leakbound
