#include "release/grouped/grouped_remarks.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/wording.h"
#include "coding/small_values.h"
#include "design/core/constant_secret.h"
#include "design/core/empty_bounds.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "release/checks/published_cells.h"
#include "release/grouped/clustered_secret.h"
#include "release/grouped/column_kinds.h"
#include "release/release_remarks.h"

namespace leakbound {
namespace {

void check_clusters(const HeldTable& table, GroupedRelease& made) {
  const std::vector<ClusteredColumn> clustered = find_clustered_columns(table, made.survey_weight);
  if (clustered.empty()) {
    return;
  }
  Columns names;
  for (const ClusteredColumn& column : clustered) {
    names.push_back(column.name);
  }
  const Message harm = message(
      "small-values",
      "the small values of {} cluster the secret: in {}, {}. Balanced groups scatter such people, "
      "and a reader who counts how widely can find their secret, whatever the bound",
      describe_cells(names), in_quotes(names.front()), describe_clustering(clustered.front()));
  if (!made.options.allow_small_values) {
    throw InputError(compose(
        "{}. Nothing was released. Leave {} out, or coarsen {} into a few broad classes; {} "
        "releases {} all the same",
        harm, names.size() > 1 ? "those columns" : "that column", names.size() > 1 ? "them" : "it",
        option("allow-small-values"), names.size() > 1 ? "them" : "it"));
  }
  made.release.remarks.warnings.push_back(harm);
}

/// Whether few rows hold one of the column's categories, or its least or its greatest value.
bool has_rare_value(const HeldColumn& column, const ColumnScale& scale) {
  const std::vector<std::uint32_t> rows = rows_by_value(column);
  const std::size_t ranked = rows.size() - std::ranges::count(scale.ranks, ColumnScale::kUnranked);
  for (std::size_t value = 0; value < rows.size(); ++value) {
    const std::uint32_t rank = scale.ranks[value];
    if (rows[value] < kFewestSafeRows &&
        (!scale.is_ranked || rank == 0 || rank + std::size_t{1} >= ranked)) {
      return true;
    }
  }
  return false;
}

std::optional<Message> warn_of_rare_values(const HeldTable& table, bool as_ranges) {
  Columns categories;
  Columns amounts;
  for (std::size_t column = 0; column < table.useful.size(); ++column) {
    if (has_rare_value(table.useful[column], table.scales[column])) {
      (table.scales[column].kind == ColumnScale::Kind::kCategories ? categories : amounts)
          .push_back(table.useful[column].name);
    }
  }
  const Message rare = compose("rare categories of {}, which {} would pool", listed(categories),
                               option("pool-below", std::to_string(kFewestSafeRows)));
  const Message extreme = compose("the extreme values of {}, which {} or {} would hide",
                                  listed(amounts), option("bins"), option("quantiles"));
  if (categories.empty() && amounts.empty()) {
    return std::nullopt;
  }
  return message(
      "rare-values-appear", "{}, and one that few people have shows that they are in the table: {}",
      as_ranges ? "sets and the ends of ranges are true values" : "every true value still appears",
      amounts.empty()      ? rare
      : categories.empty() ? extreme
                           : compose("{}; and {}", rare, extreme));
}

std::optional<Message> warn_of_personal_details(const HeldTable& table) {
  Columns names;
  for (const HeldColumn& column : table.useful) {
    if (looks_like_personal_detail(column)) {
      names.push_back(column.name);
    }
  }
  if (names.empty()) {
    return std::nullopt;
  }
  return message("personal-details-appear",
                 "exact places or dates of birth are published in {}, and few people share each. "
                 "Whoever knows someone's can see that they are in the table, and which rows are "
                 "like theirs. Coarsen those columns, or leave them out",
                 listed(names));
}

/// Whether knowing a row's place on the column's scale all but tells its secret.
bool copies_secret(const HeldTable& table, const HeldColumn& column, const ColumnScale& scale) {
  constexpr double kMostMistakes = 0.1;
  constexpr std::size_t kRowsPerPlace = 10;
  std::map<std::uint8_t, std::map<std::uint32_t, std::size_t>> by_place;
  std::map<std::uint32_t, std::size_t> overall;
  // So many rows are plenty to tell.
  for (std::size_t row = 0; row < table.rows; row += 1 + table.rows / 20'000) {
    const std::uint8_t place = scale.places[column.codes[row]];
    ++by_place[scale.is_ranked ? place / 8 : place][table.secrets.codes[row]];
    ++overall[table.secrets.codes[row]];
  }
  const auto mistakes = [](const std::map<std::uint32_t, std::size_t>& secrets) {
    std::size_t all = 0;
    std::size_t commonest = 0;
    for (const auto& [secret, rows] : secrets) {
      all += rows;
      commonest = std::max(commonest, rows);
    }
    return static_cast<double>(all - commonest);
  };
  double informed = 0;
  for (const auto& [place, secrets] : by_place) {
    informed += mistakes(secrets);
  }
  return by_place.size() * kRowsPerPlace <= table.rows &&
         informed < kMostMistakes * mistakes(overall);
}

std::optional<Message> warn_of_copied_secret(const HeldTable& table) {
  Columns names;
  for (std::size_t column = 0; column < table.useful.size(); ++column) {
    if (copies_secret(table, table.useful[column], table.scales[column])) {
      names.push_back(table.useful[column].name);
    }
  }
  if (names.empty()) {
    return std::nullopt;
  }
  return message(
      "column-copies-secret",
      "the secret can all but be read from the true values of {}. The bound holds, so the "
      "released cells there are little better than random, and many will suggest the "
      "wrong secret. Consider {}",
      listed(names), option("drop"));
}

}  // namespace

void check_held_table(const HeldTable& table, GroupedRelease& made) {
  check_clusters(table, made);
  std::vector<Message>& warnings = made.release.remarks.warnings;
  for (std::size_t column = 0; column < table.useful.size(); ++column) {
    if (const auto reason = why_identifying(table.useful[column], table.scales[column])) {
      warnings.push_back(message("identifying-column",
                                 "the column {} is released, though {}. Each of its cells points a "
                                 "reader to the few rows of one group",
                                 in_quotes(table.useful[column].name), *reason));
    }
  }
  const Counts secrets = table.count(union_of({table.roles.keep, table.roles.secret}));
  append(warnings, warn_of_empty_bounds(secrets, table.roles));
  for (auto warning : {warn_of_constant_secret(secrets, table.roles.secret),
                       warn_of_rare_values(table, made.as_ranges), warn_of_personal_details(table),
                       warn_of_copied_secret(table)}) {
    if (warning) {
      warnings.push_back(std::move(*warning));
    }
  }
}

void check_for_formulas(const std::vector<const HeldColumn*>& written, Release& release) {
  for (const HeldColumn* column : written) {
    std::string_view cell = column->name;
    for (std::size_t value = 0; value < column->values->size() && !runs_as_formula(cell); ++value) {
      cell = (*column->values)[value];
    }
    if (runs_as_formula(cell)) {
      release.remarks.warnings.push_back(warn_of_formula(std::string(cell)));
      return;
    }
  }
}

}  // namespace leakbound
