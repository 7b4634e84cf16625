// The summary and the fields of a grouped release.

#include "app/commands/grouped_command.h"
#include "app/commands/release_result.h"
#include "app/results/outcome.h"
#include "app/results/shared_records.h"
#include "base/text.h"
#include "base/wording.h"
#include "present/summary/grouped_facts.h"

namespace leakbound::app {
namespace {

Record<Changes> changes_record() {
  return Record<Changes>("Changes", "What a grouped release changed.")
      .field("unchanged", &Changes::unchanged,
             "The share of the useful cells that stayed as they were.")
      .object("columns", &Changes::columns,
              Record<ColumnChange>("ColumnChange", "How much of one column stayed.")
                  .field("name", &ColumnChange::name, "The column's name.")
                  .field("unchanged", &ColumnChange::unchanged,
                         "The share of its cells that stayed as they were.")
                  .field("near", &ColumnChange::near,
                         "For shuffled numbers and dates: the share that moved past at most a "
                         "tenth of the rows."),
              "For each useful column, how much of it stayed.")
      .object(
          "weakened", &Changes::weakened,
          Record<AssociationChange>("AssociationChange", "Cramer's V between two columns.")
              .field("first", &AssociationChange::first, "The name of one column of the pair.")
              .field("second", &AssociationChange::second, "The name of the other column.")
              .field("before", &AssociationChange::before,
                     "Their association in the table, from 0 for none to 1.")
              .field("after", &AssociationChange::after,
                     "Their association in the release, from 0 for none to 1."),
          "Up to 10 pairs of columns whose association fell most, worst first; empty for ranges.")
      .object("weighted_shares", &Changes::weighted,
              Record<WeightedShareChange>("WeightedShareChange",
                                          "The value of a column whose weighted share moved most.")
                  .field("column", &WeightedShareChange::column, "The column's name.")
                  .field("value", &WeightedShareChange::value,
                         "The value, or for numbers and dates which tenth of them.")
                  .field("before", &WeightedShareChange::before,
                         "Its share of the survey weight in the table.")
                  .field("after", &WeightedShareChange::after,
                         "Its share of the survey weight in the release."),
              "With a survey weight, and no ranges: each column's weighted share that moved most.")
      .object("changed_by_secret", &Changes::secrets,
              Record<SecretChange>("SecretChange",
                                   "The share of the cells that changed, for one secret value.")
                  .field("secret", &SecretChange::secret,
                         "The secret value, with a cell for each secret column.")
                  .field("rows", &SecretChange::rows, "How many rows hold it.")
                  .field("changed", &SecretChange::changed,
                         "The share of the useful cells of those rows that changed."),
              "For each secret value, how much its rows changed, which shows who bears the cost.");
}

Record<GroupedRelease> grouping_record() {
  constexpr auto kRoles = &GroupedRelease::roles;
  return Record<GroupedRelease>("Grouping", "The columns, the groups and their certificate.")
      .field("secret", kAt<kRoles, &MechanismSpec::secret>, kSecretHelp)
      .field("useful", kAt<kRoles, &MechanismSpec::useful>, kUsefulHelp)
      .field("keep", kAt<kRoles, &MechanismSpec::keep>, kKeepHelp)
      .object("criterion", kAt<kRoles, &MechanismSpec::criterion>, criterion_record(),
              kCriterionHelp)
      .include(kAt<&GroupedRelease::release, &Release::audit, &Audit::disclosure>,
               disclosure_record())
      .object(
          "readers", [](const GroupedRelease& it) { return judge_readers(evidence_of(it)); },
          readers_record(), kReadersHelp)
      .field("group_size", &GroupedRelease::group_size,
             "The fewest rows that a group was allowed to have.")
      .field("groups", &GroupedRelease::groups, "How many groups the rows were divided into.")
      .field("smallest_group_rows", &GroupedRelease::smallest_group_rows,
             "How many rows the smallest group has.")
      .field("largest_group_rows", &GroupedRelease::largest_group_rows,
             "How many rows the largest group has.")
      .field("together", &GroupedRelease::tied, "The sets of columns that were permuted as one.")
      .field(
          "as_ranges", &GroupedRelease::as_ranges,
          "Whether each cell is its group's range or set of values, in place of a shuffled value.")
      .field("cut_short", &GroupedRelease::cut_short,
             "Whether Ctrl-C or the time limit ended the search, so a rerun may form other groups.")
      .field("survey_weight", &GroupedRelease::survey_weight,
             "The column of weights for the weighted shares, if any; the bound is not weighted.");
}

Record<ReleasedGroups> grouped_record() {
  constexpr auto kMade = &ReleasedGroups::made;
  return Record<ReleasedGroups>("GroupedReleaseFields", "The figures of a release in groups.")
      .nullable("output", &ReleasedGroups::output, kOutputHelp)
      .include(kAt<kMade, &GroupedRelease::release>, rows_record())
      .include(kMade, grouping_record())
      .include(kAt<kMade, &GroupedRelease::changes>, changes_record())
      .field("groups_file", &ReleasedGroups::groups_file,
             "The path of the confidential file of each row's group; absent if none was asked for.")
      .include(&ReleasedGroups::reports, written_reports_record());
}

}  // namespace

std::shared_ptr<const Schema> grouped_schema() { return grouped_record().schema(); }

Outcome conclude_groups(const Host& host, const ReleasedGroups& released) {
  const GroupedRelease& made = released.made;
  Summary summary(release_headline(made.release, released.output));
  describe_grouping(summary, made);
  describe_changes(summary, made);
  describe_readers(summary, judge_readers(evidence_of(made)), host.console().spelling());
  if (made.options.shuffle) {
    summary.add("Order", "shuffled");
  }
  summary.add("Left out", listed(made.release.left_out));
  if (released.groups_file) {
    summary.add("Saved", fmt::format("the group of each row, in {} (confidential)",
                                     in_quotes(released.groups_file->native())));
  }
  describe_reports(summary, released.reports);
  if (made.cut_short) {
    summary.note(
        "The search was stopped early. The groups meet the bound, but change more cells than they "
        "need.");
  }
  summary.note(kGroupingDiscloses);
  describe_limits(summary, made.roles, *made.release.audit);
  return conclude(host, fields_of(host, grouped_record(), released), summary.str(),
                  released.warnings);
}

}  // namespace leakbound::app
