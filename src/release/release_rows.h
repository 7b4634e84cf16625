#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "release/draw/exact_draw.h"
#include "release/draw/keyed_draw.h"
#include "release/draw/ledger.h"
#include "release/write/release_file.h"
#include "release/write/row_writer.h"
#include "store/random.h"
#include "table/read/open_table.h"

namespace leakbound {

struct RowRules {
  /// The position of the id column. No id may be empty.
  std::optional<std::size_t> id{};
  /// Draws from the ids, in place of the seed.
  const KeyedDraw* keyed = nullptr;
  /// Null for a pass that only checks, which looks for neither repeated ids nor order.
  RowWriter* writer = nullptr;
  /// Has a pass without a writer look at the order all the same.
  bool checks_order = false;
  /// Deals the outputs, in place of the seed. A pass without a writer deals none.
  ExactDraw* exact = nullptr;
};

struct RowsRead {
  /// Of the router's columns, not coded.
  Counts counts;
  Drawn drawn;
  /// As in a Release.
  Columns grouped_by{};
  Columns partitioned_by{};
  std::uint64_t repeated_id_rows = 0;
  /// An id that a spreadsheet would run as a formula.
  std::optional<std::string> formula_id{};
};

/// Draws an output for each row of `file`, and counts in the same pass.
RowsRead release_rows(const OpenTable& file, const Router& router, const RandomKey& seed,
                      const RowRules& rules);

/// Counts the router's columns without drawing, and throws InputError for a row that cannot be
/// drawn. `exact` may be null.
Counts count_for_draw(const OpenTable& file, const Router& router, const ExactDraw* exact);

/// `counts` must be whole numbers, of the router's columns.
Drawn draw_counts(const Counts& counts, const Router& router, const RandomKey& seed);

/// Writes each line that was drawn, in the mechanism's order, and how often it was.
void write_as_counts(const Drawn& drawn, const Routes& routes, ReleaseFile& file);

}  // namespace leakbound
