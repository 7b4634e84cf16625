// What summaries and reports say of a grouped release.
#pragma once

#include <string>
#include <vector>

#include "present/summary/readers.h"
#include "present/summary/summary.h"
#include "release/grouped/grouped_release.h"

namespace leakbound {

/// It points into `made`.
Evidence evidence_of(const GroupedRelease& made);

/// "3,112 groups of 10 to 13 rows"
std::string describe_group_sizes(const GroupedRelease& made);

/// What stays true of every column, and the share of the cells that stayed.
std::string describe_cells_kept(const GroupedRelease& made);

/// "age and job, from 0.49 to 0.31"
std::string describe_weakening(const AssociationChange& pair);
std::string describe_weighted(const GroupedRelease& made, const WeightedShareChange& share);

/// The columns, the groups and the certificate.
void describe_grouping(Summary& summary, const GroupedRelease& made);

/// What a recipient should know of the changes.
void describe_changes(Summary& summary, const GroupedRelease& made);

/// Why the bound does not cover a reader who knows true values.
inline constexpr const char* kGroupingDiscloses =
    "The groups were chosen with the secret in view, so someone who knows a person's true values "
    "can learn from how far their row moved, and can learn much where neighbours share a secret. "
    "The bound does not cover that.";

}  // namespace leakbound
