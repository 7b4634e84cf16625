// A grouped release, from a table in memory to its finished files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/grouped.h"
#include "release/grouped/assign_groups.h"
#include "release/grouped/changes.h"
#include "release/write/columns_file.h"

namespace leakbound {

/// What a summary and a report say of a grouped release.
struct GroupedRelease {
  /// Its audit is the certificate.
  Release release{};
  MechanismSpec roles{};
  /// The bound as it was given, which may be an alias.
  Criterion asked{};
  ReleaseOptions options{};
  bool as_ranges = false;
  /// Every column of the file, in order.
  Columns written{};

  std::uint64_t group_size = 0;
  std::uint64_t groups = 0;
  std::uint64_t smallest_group_rows = 0;
  std::uint64_t largest_group_rows = 0;
  /// The sets of several columns that moved together.
  std::vector<Columns> tied{};
  /// Whether the search was stopped, so that another run may form other groups.
  bool cut_short = false;
  std::optional<std::string> survey_weight{};
  Changes changes{};
};

/// Throws InputError for what is wrong with the request on any table.
void validate_grouping(const GroupedRequest& request);

/// Throws InputError for a table of counts, whose rows are not people.
void require_rows_to_group(const OpenTable& file);

/// The column that the request names, or else the first that looks like a survey weight.
std::optional<std::string> survey_weight_in(const HeldTable& table,
                                            const std::optional<std::string>& named);

struct PlannedGroups {
  /// So far it has the roles and the warnings.
  GroupedRelease made;
  AssignedGroups assigned;
};

/// Checks the table and forms its groups. `table` takes the place of the request's `task`, whose
/// criterion alone is read. The request must name columns as the table does.
PlannedGroups plan_groups(const OpenTable& file, const HeldTable& table,
                          const GroupedRequest& request);

struct StagedGroups {
  GroupedRelease made;
  ColumnsFile file;
  std::optional<ColumnsFile> groups_file{};
  /// The useful columns as they were released, in the order of the table's rows.
  std::vector<HeldColumn> released{};
};

/// Permutes, certifies and writes, and leaves each commit() to the caller. `table` holds the rows
/// of `file`.
StagedGroups stage_groups(const OpenTable& file, const HeldTable& table, PlannedGroups planned,
                          const GroupedRequest& request, const Destination& output,
                          const std::optional<Destination>& groups_output);

}  // namespace leakbound
