// The check on a grouped release. It takes nothing from the search but the group of each row.
#pragma once

#include <cstddef>
#include <span>

#include "leakbound/audit.h"
#include "model/held_column.h"

namespace leakbound {

/// Checks the bound of `roles` for a table in which the last column of `counts` is published as it
/// stands, beside the kept ones. The counts must be coded.
Audit audit_as_published(const Counts& counts, const MechanismSpec& roles);

/// A table, its groups, and what is to be released.
struct GroupedTable {
  const Combinations& secrets;
  const Combinations& kept;
  const RowSets& groups;
  std::span<const HeldColumn> useful;
  std::span<const HeldColumn> released;
  /// Whether each released cell describes its group, and is not one of the group's own cells.
  bool as_ranges = false;
};

/// Throws Error unless every group has at least `least_size` rows, with the same kept cells and a
/// mix of secrets that meets the bound of `roles`, and unless each released column is only permuted
/// within each group, or as ranges is the same throughout it. The groups that have the same counts
/// are one output of the audit.
Audit certify_groups(const GroupedTable& table, const MechanismSpec& roles, std::size_t least_size);

}  // namespace leakbound
