// Finds the columns through which a grouping would give secrets away.
//
// A grouping keeps the rows of one household together if it can. When they share a rare secret it
// cannot, since no group may hold many of those. A reader then finds such households by how widely
// their rows are scattered, though every group meets the bound.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/message.h"
#include "release/grouped/held_table.h"

namespace leakbound {

struct ClusteredColumn {
  std::string name;
  /// The rows that share their value with others, and were tested.
  std::uint64_t rows = 0;
};

/// The useful columns whose small values cluster the secret beyond chance, and enough to matter.
/// Numbers and dates are compared with their neighbours, so a trend in the secret is no cluster.
/// `survey_weight` is spared unless other columns could lead a reader from a weight to its holders.
std::vector<ClusteredColumn> find_clustered_columns(
    const HeldTable& table, const std::optional<std::string>& survey_weight);

/// A clause, for a list of the reasons why columns were left out.
std::string describe_clustering(const ClusteredColumn& column);

}  // namespace leakbound
