#include "app/commands/grouped_command.h"

#include <utility>

#include "app/commands/requests.h"
#include "app/options/coding_options.h"
#include "app/options/problem_options.h"
#include "app/options/table_task.h"
#include "app/results/shared_records.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "release/grouped/column_kinds.h"
#include "release/refusals.h"

namespace leakbound::app {
namespace {

Options<GroupedRequest> grouping_rows() {
  return {
      "In groups, for many columns or for numbers",
      {{{"group-size",
         {Takes::Kind::kWhole, "K"},
         "Form groups of at least K similar rows, and permute each column within them"},
        into<&GroupedRequest::group_size>},
       {drop_option()},
       {{"together",
         {Takes::Kind::kColumnSets, "COLS", {}, true},
         "Permute these columns as one; give it once for each set"},
        [](const Given& given, GroupedRequest& request) {
          for (const Argument& list : given.values()) {
            request.together.push_back(read_columns(given.name(), {list}));
          }
        }},
       {{"as-ranges", takes::nothing(),
         "Publish each group's ranges and sets, in place of permuted cells"},
        into<&GroupedRequest::as_ranges>},
       {{"save-groups", takes::output(), "Write the group of each row; the file is confidential"},
        into<&GroupedRequest::save_groups>}}};
}

/// Those that say how a mechanism is designed, applied or saved.
void refuse_mechanism_options(const Arguments& arguments) {
  const Columns shared =
      union_of({{"secret", "useful", "keep", "epsilon", "epsilon-lower", "epsilon-upper",
                 "criterion", "alpha", "survey-weight", "effort", "time-limit"},
                names_in(coding_options())});
  Columns names = {"mechanism", "save-mechanism", "codebook"};
  for (const OptionGroup& group : problem_options()) {
    names = union_of({names, names_in(group)});
  }
  for (const std::string& name : names) {
    if (!has_column(shared, name)) {
      arguments.forbid_both(name, "group-size");
    }
  }
}

/// A column that nobody named must not be one that says who a row is.
void refuse_unnamed_ids(const HeldTable& table) {
  for (std::size_t column = 0; column < table.useful.size(); ++column) {
    if (const auto reason = why_identifying(table.useful[column], table.scales[column])) {
      throw InputError(message("identifying-column",
                               "the column {} would be released, though {}. Name it in {}, or name "
                               "the columns to release in {}",
                               in_quotes(table.useful[column].name), *reason, option("drop"),
                               option("useful")));
    }
  }
}

void respell_columns(const OpenTable& file, const HeldTable& table, GroupedRequest& request) {
  if (request.survey_weight) {
    request.survey_weight = name_in_table(file, *request.survey_weight);
  }
  for (Columns& names : request.together) {
    for (std::string& name : names) {
      name = name_in_table(file, name);
      if (!has_column(table.roles.useful, name)) {
        throw InputError(message("bad-value", "{} names {}, which is not a useful column",
                                 option("together"), in_quotes(name)));
      }
    }
    if (union_of({names}).size() < 2) {
      throw InputError(
          message("bad-value", "{} needs two columns or more in each list", option("together")));
    }
  }
}

}  // namespace

OptionGroup grouping_options() { return grouping_rows().group(); }

GroupedRequest read_grouped_request(const Arguments& arguments, const ReleaseRequest& shared) {
  refuse_mechanism_options(arguments);
  const DesignTask given = read_roles_and_bound(arguments);
  GroupedRequest request{.table = shared.table,
                         .task = read_table_task(arguments, given.problem),
                         .output = shared.output,
                         .survey_weight = given.problem.survey_weight,
                         .options = shared.options,
                         .search = given.search,
                         .reports = shared.reports,
                         .internal = shared.internal};
  grouping_rows().read(arguments, request);
  return request;
}

void check_grouped_request(const GroupedRequest& request, Host& host) {
  validate_grouping(request);
  FilePlan plan(host);
  plan.reads_source(request.table.path)
      .writes(request.output, OutputKind::kTable, request.internal.partition_by)
      .writes(request.save_groups, OutputKind::kTable);
  ReportWriter(host, request.reports, {}, 0).add_to(plan);
  plan.check();
}

Evaluation evaluate_quickly(const HeldTable& table, std::vector<HeldColumn> released,
                            unsigned threads, const Host& host) {
  EvaluatedColumns columns{table.secrets, table.useful, std::move(released)};
  for (std::vector<HeldColumn>* side : {&columns.truth, &columns.released}) {
    side->insert(side->end(), table.keep.begin(), table.keep.end());
  }
  Control control(
      {.threads = threads, .should_stop = [&] { return host.console().is_cancelled(); }});
  Evaluation found = evaluate_release(columns, Thoroughness::kQuick, control);
  host.require_wanted();
  return found;
}

ReleasedGroups write_groups(const OpenTable& file, const HeldTable& table, GroupedRequest request,
                            Host& host, bool evaluates) {
  respell_columns(file, table, request);
  std::vector<Message> warnings = table_warnings(file.table());
  const Destination output = host.destination_of(request.output, Readers::kUsual);
  const auto groups_output =
      request.save_groups
          ? std::optional(host.destination_of(*request.save_groups, Readers::kOwnerOnly))
          : std::nullopt;
  PlannedGroups planned = [&] {
    const Watched watched(host, file.table().threads, request.search);
    return plan_groups(file, table, request);
  }();
  host.require_wanted();
  StagedGroups staged =
      stage_groups(file, table, std::move(planned), request, output, groups_output);

  std::vector<Pending> outputs;
  if (staged.groups_file) {
    outputs.push_back(host.named(*request.save_groups, pending(std::move(*staged.groups_file))));
  }
  const ReportWriter reports(host, request.reports, {}, 0);
  std::optional<Evaluation> evaluation;
  if (evaluates || reports.is_wanted()) {
    evaluation = evaluate_quickly(table, std::move(staged.released), file.table().threads, host);
  }
  if (evaluation && reports.is_wanted()) {
    std::vector<Message> doubts = warnings;
    append(doubts, with_findings(file.layout(), file.findings()).remarks.warnings);
    reports.stage(
        {staged.made, written_path(host, file.table().path).value_or(""), std::move(doubts),
         record_of_release(request.output, staged.file.read_back()), *evaluation},
        outputs);
  }
  // The release goes last, so that it never stands beside the groups of an older one.
  outputs.push_back(pending(std::move(staged.file)));
  host.commit(outputs);
  append(warnings, staged.made.release.remarks.warnings);
  return {std::move(staged.made), written_path(host, request.output),
          request.save_groups,    reports.written(),
          std::move(warnings),    evaluation};
}

GroupedResult run(const GroupedRequest& request, Host& host) {
  Table source = told_of(request.table, request.task.coding);
  source = host.open_table(std::move(source));
  check_grouped_request(request, host);
  const OpenTable file(std::move(source));
  require_rows_to_group(file);
  const std::optional<std::string>& id = request.options.id;
  const Problem problem = settle_task(file, request.task, id);
  find_id(file, roles_of(problem), request.options);
  const HeldTable table =
      hold_table(file, problem, id ? std::optional(name_in_table(file, *id)) : std::nullopt);
  if (request.task.useful.empty()) {
    refuse_unnamed_ids(table);
  }
  ReleasedGroups released = write_groups(file, table, request, host);
  Outcome outcome = conclude_groups(host, released);
  return {std::move(released.made.release), released.made.groups, released.made.changes.unchanged,
          std::move(outcome)};
}

}  // namespace leakbound::app
