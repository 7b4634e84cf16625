#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/commands.h"

// Publishing a whole table: `release --group-size` and `protect`, for a program. As in commands.h,
// a field of a request means what the option of that name does.

namespace leakbound {

/// The columns of a whole table, and the bound on what they reveal.
struct TableTask {
  Columns secret{};
  /// By default every other column, but for those in `drop`. Give at most one of the two.
  Columns useful{};
  Columns drop{};
  Columns keep{};
  /// One that bounds each output.
  Criterion criterion{.epsilon = 0.1};
  CodingRules coding{};
  /// Pools the values that fewer rows hold, in each column that is not secret and has no such rule.
  std::optional<std::uint64_t> pool_below{};
};

/// Forms groups of similar rows whose mix of secrets meets the bound, and permutes each useful
/// column within each group.
struct GroupedRequest {
  Table table{};
  TableTask task{};
  std::filesystem::path output{};
  /// The fewest rows in a group.
  std::size_t group_size = 10;
  /// Each of these lists is permuted as one column.
  std::vector<Columns> together{};
  bool as_ranges = false;
  /// A released column, for the weighted shares. The bound is for the rows, and not weighted.
  std::optional<std::string> survey_weight{};
  /// Only `shuffle`, `id`, `publish_id` and `allow_small_values` apply.
  ReleaseOptions options{};
  DesignOptions search{};
  std::optional<std::filesystem::path> save_groups{};
  ReportFiles reports{};
  detail::ReleaseInternals internal{};
};

struct GroupedResult {
  /// Its audit is the certificate, in which groups with the same counts are one output.
  Release release{};
  std::uint64_t groups = 0;
  /// The share of the useful cells that stayed as they were.
  double unchanged = 0;
  Outcome outcome{};
};

/// Writes every file that the request names, or none. Throws InputError for a bound that no groups
/// were found to meet, and for a column whose small values cluster the secret.
GroupedResult run(const GroupedRequest& request);

/// Chooses the columns and the way to release them, with safe settings.
struct ProtectRequest {
  Table table{};
  TableTask task{};
  std::filesystem::path output{};
  bool shuffle = false;
  ReportFiles reports{};
};

struct ProtectResult {
  Release release{};
  /// False when a mechanism was designed and applied.
  bool is_grouped = false;
  /// The columns that it chose to leave out, each with the reason.
  std::map<std::string, std::string> omitted{};
  /// The `release` command that does the same, as a line for a shell.
  std::string command{};
  Outcome outcome{};
};

/// Throws InputError for a secret of one value, and for rows sorted by the secret unless they are
/// to be shuffled.
ProtectResult run(const ProtectRequest& request);

}  // namespace leakbound
