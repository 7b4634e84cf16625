// The columns of a table that a grouped release works on, read whole and coded.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "grouping/scale.h"
#include "leakbound/mechanism_spec.h"
#include "leakbound/problem.h"
#include "model/held_column.h"
#include "table/read/open_table.h"

namespace leakbound {

struct HeldTable {
  std::size_t rows = 0;
  /// The names of the columns as the table spells them, the canonical bound and the coding.
  MechanismSpec roles{};
  std::vector<HeldColumn> secret{};
  std::vector<HeldColumn> keep{};
  /// In the table's order, each with its scale.
  std::vector<HeldColumn> useful{};
  std::vector<ColumnScale> scales{};
  std::optional<HeldColumn> id{};
  Combinations secrets{};
  Combinations kept{};

  /// Takes these useful columns out.
  void drop(const Columns& names);
  /// The counts of some of the secret, kept and useful columns.
  [[nodiscard]] Counts count(const Columns& names) const;
};

/// Only the roles, the criterion and the coding of `problem` are used. It must name each column as
/// the table does, and the useful ones in the table's order. A useful column that no rule
/// codes keeps its cells as they were written.
HeldTable hold_table(const OpenTable& file, const Problem& problem,
                     const std::optional<std::string>& id = {});

}  // namespace leakbound
