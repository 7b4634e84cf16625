#include "release/grouped/grouped_release.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "certify/groups.h"
#include "grouping/ties.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "release/grouped/column_kinds.h"
#include "release/grouped/grouped_remarks.h"
#include "release/grouped/held_order.h"
#include "release/grouped/released_columns.h"
#include "release/refusals.h"
#include "release/release_remarks.h"
#include "release/staging.h"
#include "solver/core/control.h"
#include "table/read/remote_source.h"

namespace leakbound {
namespace {

void refuse_beside_groups(bool is_given, const MessagePart& given, const char* reason) {
  if (is_given) {
    throw InputError(message("options-conflict", "{} cannot be combined with {}: {}", given,
                             option("group-size"), reason));
  }
}

void describe_groups(const RowSets& groups, const HeldTable& table,
                     const std::vector<std::vector<std::size_t>>& ties, GroupedRelease& made) {
  made.groups = groups.size();
  made.smallest_group_rows = table.rows;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    made.smallest_group_rows = std::min(made.smallest_group_rows, groups[group].size());
    made.largest_group_rows = std::max(made.largest_group_rows, groups[group].size());
  }
  for (const std::vector<std::size_t>& set : ties) {
    if (set.size() > 1) {
      made.tied.push_back(pick(table.roles.useful, set));
    }
  }
}

/// What the order of the rows, their index and their ids can add to the groups.
void check_rows(const OpenTable& file, const HeldTable& table, const GroupedRequest& request,
                const Destination& output, Release& release) {
  if (!request.options.shuffle || request.options.publish_id) {
    release.grouped_by = columns_followed(table);
  }
  if (table.id) {
    release.repeated_id_rows = table.rows - table.id->values->size();
  }
  if (const auto rows = rows_by_index(output.sink.get())) {
    Problem same;
    same.secret = table.roles.secret;
    same.useful = table.roles.useful;
    same.keep = table.roles.keep;
    const Columns followed = columns_followed(hold_table(in_order_of_index(file, rows), same));
    if (!followed.empty()) {
      release.remarks.warnings.push_back(warn_of_index(followed));
    }
  }
}

/// By their positions in the table.
std::map<std::size_t, const HeldColumn*> columns_to_write(const OpenTable& file,
                                                          const HeldTable& table,
                                                          const std::vector<HeldColumn>& released,
                                                          bool publishes_id) {
  std::map<std::size_t, const HeldColumn*> columns;
  const auto add = [&](const HeldColumn& column) {
    columns[file.find({column.name}).front()] = &column;
  };
  std::ranges::for_each(table.keep, add);
  std::ranges::for_each(released, add);
  if (publishes_id) {
    add(*table.id);
  }
  return columns;
}

/// Empty for a table that is read here.
SolveElsewhere executors_of(const OpenTable& file, const DesignOptions& search) {
  const RemoteSource* remote = remote_source_of(file.table());
  if (remote == nullptr) {
    return {};
  }
  if (search.time_limit_seconds) {
    throw InputError(message("options-conflict",
                             "{} cannot end a search that runs on Spark's executors; lower {}",
                             option("time-limit"), option("effort")));
  }
  return [remote, &file](const std::vector<std::string>& parts) {
    return remote->solve_parts(parts, file.table().internal.cache);
  };
}

/// The group of each row, counted from 1.
HeldColumn column_of_groups(const AssignedGroups& assigned) {
  Texts numbers;
  for (std::size_t group = 1; group <= assigned.count; ++group) {
    numbers.add(std::to_string(group));
  }
  return make_column("group", numbers, assigned.group_of);
}

}  // namespace

void validate_grouping(const GroupedRequest& request) {
  const ReleaseOptions& options = request.options;
  if (request.group_size < 2) {
    throw InputError(message("bad-value", "{} is {}; it must be 2 or more", option("group-size"),
                             request.group_size));
  }
  if (const CriterionTraits* traits = find_criterion(request.task.criterion.name)) {
    if (!traits->bounds_each_output) {
      throw InputError(
          message("options-conflict",
                  "{} bounds only an average, so some rows could give the secret away. To publish "
                  "a whole table, choose one that bounds every row, such as lift",
                  option("criterion", request.task.criterion.name)));
    }
  }
  refuse_beside_groups(
      options.key.has_value(), option("key"),
      "the same table always gets the same groups, so a second release adds nothing");
  refuse_beside_groups(options.draw != DrawMethod::kIndependent, option("draw"),
                       "every column keeps its exact counts already");
  for (const auto& [is_given, name] : {std::pair(options.accept_excess, "accept-excess"),
                                       std::pair(options.allow_revealing, "allow-revealing"),
                                       std::pair(options.unseen != Unseen::kStop, "unseen")}) {
    refuse_beside_groups(is_given, option(name), "it is for a mechanism, and groups have none");
  }
  refuse_beside_groups(request.reports.curve_points.has_value(), option("curve-points"),
                       "the report on groups has no curve");
  if (request.as_ranges && !request.together.empty()) {
    throw InputError(message("options-conflict",
                             "{} cannot be combined with {}, which moves no cell",
                             option("together"), option("as-ranges")));
  }
  refuse_options({}, options);
  validate(request.search);
}

void require_rows_to_group(const OpenTable& file) {
  refuse_beside_groups(file.table().weight.has_value(), option("weight"),
                       "groups are made of people, so the table needs a row for each");
}

std::optional<std::string> survey_weight_in(const HeldTable& table,
                                            const std::optional<std::string>& named) {
  if (named) {
    if (!has_column(union_of({table.roles.useful, table.roles.keep}), *named)) {
      throw InputError(
          message("weight-not-released",
                  "with {}, {} names one of the released columns, and {} is not among them",
                  option("group-size"), option("survey-weight"), in_quotes(*named)));
    }
    return named;
  }
  for (std::size_t column = 0; column < table.useful.size(); ++column) {
    if (looks_like_survey_weight(table.useful[column], table.scales[column], table.roles.useful)) {
      return table.useful[column].name;
    }
  }
  return std::nullopt;
}

PlannedGroups plan_groups(const OpenTable& file, const HeldTable& table,
                          const GroupedRequest& request) {
  GroupedRelease made{.release = {},
                      .roles = table.roles,
                      .asked = request.task.criterion,
                      .options = request.options,
                      .as_ranges = request.as_ranges,
                      .group_size = request.group_size,
                      .survey_weight = survey_weight_in(table, request.survey_weight)};
  check_held_table(table, made);
  std::vector<Message>& warnings = made.release.remarks.warnings;
  if (request.survey_weight) {
    warnings.push_back(message("bound-not-weighted",
                               "groups meet the bound for the rows as they stand, and not for "
                               "the population weighted by {}",
                               in_quotes(*request.survey_weight)));
  }
  AssignedGroups assigned = assign_groups(table, made.asked, request.group_size, request.search,
                                          executors_of(file, request.search));
  made.cut_short = assigned.cut_short;
  if (assigned.warning) {
    warnings.push_back(*assigned.warning);
  }
  return {std::move(made), std::move(assigned)};
}

StagedGroups stage_groups(const OpenTable& file, const HeldTable& table, PlannedGroups planned,
                          const GroupedRequest& request, const Destination& output,
                          const std::optional<Destination>& groups_output) {
  auto& [made, assigned] = planned;
  Release& release = made.release;
  const ReleaseOptions& options = request.options;
  const TableCache& cache = file.table().internal.cache;
  const RandomKey key = key_from_system();
  const auto ties = request.as_ranges ? std::vector<std::vector<std::size_t>>()
                                      : tie_columns(table.useful, request.together);
  const RowSets groups(assigned.group_of, assigned.count);
  describe_groups(groups, table, ties, made);
  std::vector<HeldColumn> released =
      request.as_ranges ? ranges_within(groups, table)
                        : permute_within(groups, table.useful, ties, key, file.table().threads);
  release.audit =
      certify_groups({table.secrets, table.kept, groups, table.useful, released, request.as_ranges},
                     table.roles, request.group_size);
  made.changes = measure_changes(table, released, made.survey_weight);
  release.rows = table.rows;
  release.unique_records = made.changes.unique_records;
  release.republished_records = made.changes.republished_records;
  release.left_out = columns_left_out(file, table.roles, options);
  release.internal = {.is_design_table = true, .has_fixed_sizes = true};

  ReleaseShape shape{.in_order = !options.shuffle};
  std::vector<const HeldColumn*> written;
  for (const auto& [position, column] :
       columns_to_write(file, table, released, options.publish_id)) {
    shape.columns.push_back(column->name);
    shape.origins.emplace_back(position);
    written.push_back(column);
  }
  made.written = shape.columns;
  StagedGroups staged{{}, ColumnsFile(output, shape, Readers::kUsual)};
  check_rows(file, table, request, output, release);
  if (!output.sink) {
    check_for_formulas(written, release);
  }
  add_release_remarks(table.roles, options, nullptr, release);
  spell_remarks(release);

  std::vector<std::uint32_t> order(table.rows);
  std::iota(order.begin(), order.end(), 0);
  if (groups_output) {
    const HeldColumn column = column_of_groups(assigned);
    staged.groups_file
        .emplace(*groups_output, ReleaseShape{{column.name}, {std::nullopt}}, Readers::kOwnerOnly)
        .write({&column}, order, cache);
  }
  if (options.shuffle) {
    RandomStream(key, 0).shuffle(order);
  }
  staged.file.write(written, order, cache);
  staged.made = std::move(made);
  staged.released = std::move(released);
  return staged;
}

}  // namespace leakbound
