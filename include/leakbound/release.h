#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/audit.h"
#include "leakbound/mechanism.h"
#include "leakbound/message.h"
#include "leakbound/problem.h"
#include "leakbound/table.h"

namespace leakbound {

/// What becomes of a row whose cells the mechanism has never seen. Those cells are never published,
/// so where the kept cells are unseen, either policy leaves the whole row empty.
enum class Unseen {
  kStop,    ///< Nothing is released.
  kBlank,   ///< The mechanism's columns are left empty.
  kRandom,  ///< It gets the output of a random row of the design's table with the same kept cells.
};

/// How the rows get their outputs.
enum class DrawMethod {
  kIndependent,  ///< Each row is drawn by itself, so the sizes of the groups vary.
  /// Each output gets its expected number of rows, of each secret value too, to within one. It is
  /// for the design's own table, and cannot be used with a key or a population guarantee.
  kExact,
};

struct ReleaseOptions {
  /// Release even when the bound does not hold on this table.
  bool accept_excess = false;
  /// Release even when values that few rows hold expose too many people, or cover too many rows.
  /// docs/release.md gives the rules.
  bool allow_small_values = false;
  /// Release even when the method or the criterion lets an output give the secret away.
  bool allow_revealing = false;
  Unseen unseen = Unseen::kStop;
  /// Write the rows in a uniformly random order.
  bool shuffle = false;
  /// A key file (see key.h). With it a row's output depends only on the key, the row's id, its
  /// input and the mechanism. The mechanisms that it has met are noted in a file beside it.
  std::optional<std::filesystem::path> key{};
  /// The column that says whose row it is: for `key`, for `publish_id`, or only to find repeats.
  std::optional<std::string> id{};
  bool publish_id = false;
  DrawMethod draw = DrawMethod::kIndependent;
};

/// What the groups of one released file show. They scatter around the probabilities that the bound
/// limits, small groups most.
struct Realised {
  /// With kept columns, what the outputs add to them.
  Disclosure disclosure;
  std::uint64_t groups = 0;
  std::uint64_t smallest_group_rows = 0;
};

namespace detail {

/// What decides which readers a release is proven against.
struct DrawFacts {
  /// Whether the table's counts, as far as its columns show, are those that the mechanism was
  /// designed on, or nearer to them than a new sample's would be.
  bool is_design_table = false;
  /// Whether the number of rows of each output was fixed before the draw, and the bound holds for
  /// the chances that the rows then had. The other rows of the file then tell a reader nothing.
  bool has_fixed_sizes = false;
  /// Whether each value, within each combination of kept cells, is released exactly as often as the
  /// table holds it.
  bool has_true_counts = false;
  /// Whether these are the rows that the mechanism was learned from.
  bool was_learned_from = false;
  /// Whether they are those, or are unlike the population that it was certified for.
  bool is_outside_population = false;
};

}  // namespace detail

struct Release {
  /// The number of rows drawn; for a table of counts, their sum.
  std::uint64_t rows = 0;
  /// Of those, the rows outside the guarantee, which `audit` and `realised` leave out.
  std::uint64_t unseen_rows = 0;
  /// The rows whose id an earlier row has too.
  std::uint64_t repeated_id_rows = 0;
  /// The table's columns that the mechanism neither replaces nor publishes.
  Columns left_out;
  /// The secret, target and survey weight columns that the table lacks.
  Columns lacking;
  /// The secret and useful columns that the order of the rows follows. A row's position
  /// then reveals what the mechanism hides. Empty after a shuffle without ids.
  Columns grouped_by;
  /// The same for the partitions or files of a table that is stored as several.
  Columns partitioned_by;
  /// The check on the rows just read. Both are absent when the table lacks the secret, or when no
  /// row is inside the guarantee.
  std::optional<Audit> audit;
  std::optional<Realised> realised;
  /// Sentences to show the user. Warnings are about what can undo the guarantee.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  /// The rows just read, not yet coded, for ReportSubject::counts. Absent when the table lacks the
  /// secret. Past a thousand combinations, a binned cell may be counted as another of its bin.
  std::optional<Counts> counts{};
  /// The rows whose kept and useful cells no other row has, and how many of those records stand
  /// whole in some row of the release.
  std::uint64_t unique_records = 0;
  std::uint64_t republished_records = 0;
  detail::Remarks remarks{};
  detail::DrawFacts internal{};
};

/// Draws an output for each row and writes the kept columns and the mechanism's as CSV. A table of
/// whole counts is released as counts. Throws BoundError when the table has the secret and the
/// bound does not hold on it, and InputError for what `options` do not allow. Any failure leaves an
/// old file at `output` whole.
Release release(const Table& table, const Mechanism& mechanism, const std::filesystem::path& output,
                const ReleaseOptions& options = {});

/// Counts the columns that `problem` needs, and throws now, before any search, the InputError that
/// release() would throw for every design of it.
Counts count_for_release(const Table& table, const Problem& problem,
                         const ReleaseOptions& options = {});

}  // namespace leakbound
