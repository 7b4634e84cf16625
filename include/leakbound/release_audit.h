#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "leakbound/audit.h"
#include "leakbound/coding.h"
#include "leakbound/table.h"

namespace leakbound {

/// What to measure in a release that has been drawn.
struct ReleaseCheck {
  Columns secret{};
  /// The released columns. For a file, by default all that are not kept.
  Columns columns{};
  /// Columns that the reader knows already.
  Columns keep{};
  std::optional<Criterion> bound{};
  /// The order of "alpha-lift", unless `bound` has one.
  std::optional<double> alpha{};
  /// The least chance that all the lower limits are true at once. At least 0.5.
  double confidence = 0.95;
  /// Holds the groups as published to the bound, with no allowance for noise.
  bool strict = false;
  /// For a file and its mechanism: leaves out the rows whose value the mechanism has never seen.
  bool skip_unseen = false;
};

enum class Finding {
  kWithinBound,  ///< The groups as published meet the bound.
  kWithinNoise,  ///< They exceed it, but no more than those of a mechanism that meets it could.
  kExcess,
};

/// A group is the rows that share their kept and released cells.
struct ReleaseAudit {
  /// With its defaults filled in.
  ReleaseCheck check;
  std::uint64_t rows = 0;
  std::size_t groups = 0;
  /// The pairs of a group and a secret value that it lacks, though its kept cells occur with it.
  std::uint64_t empty_cells = 0;
  std::uint64_t rows_in_small_groups = 0;
  /// Of the groups as published. With kept columns, what the released ones add to them.
  Disclosure realised{};
  std::optional<Disclosure> whole_row{};
  /// By criterion name: lower confidence limits on the leakage of whatever drew the release, if it
  /// drew each row independently.
  std::map<std::string, double> lower_limits{};
  /// Absent without a bound.
  std::optional<Finding> finding{};

  // The rest are for files.

  /// How the table's cells were coded.
  Coding coding{};
  /// The released file's columns that were not measured.
  Columns left_out{};
  /// The rows that were left out as unseen.
  std::uint64_t unseen_rows = 0;
  /// The secret columns that a measured column repeats row for row. That is never noise.
  Columns copied_secret{};
  /// The released rows that cannot have come from the table's row in the same place: the same kept
  /// cells are mostly published otherwise, or the mechanism never gives that output for that input.
  std::uint64_t mismatched_rows = 0;
};

/// `counts` has whole numbers of rows, and the secret, released and kept columns.
ReleaseAudit audit_release(const Counts& counts, const ReleaseCheck& check);

/// Pairs each row of `table` with the row in the same place of `released`, so a shuffled file seems
/// to leak nothing. Released cells are taken exactly as written, blank ones too. A kept column is
/// read from `released` when it is there. `rules` code the secret. Throws InputError when the
/// numbers of rows differ, and when a bound is exceeded but most rows are in groups too small to
/// tell why, as with an id among the columns.
ReleaseAudit audit_released_file(const Table& table, const Table& released,
                                 const ReleaseCheck& check, const CodingRules& rules = {});

/// The same for a file made with `spec`, which gives the coding and all that `check` leaves empty.
/// A kernel that draws nothing at random gets no allowance for noise, unless its bound is for a
/// population. Throws InputError when rows are mismatched and yet no excess shows.
ReleaseAudit audit_released_file(const MechanismSpec& spec, const Table& table,
                                 const Table& released, const ReleaseCheck& check = {});

}  // namespace leakbound
