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
                  .field("name", &ColumnChange::name)
                  .field("unchanged", &ColumnChange::unchanged)
                  .field("near", &ColumnChange::near,
                         "The share that moved past at most a tenth of the rows."))
      .object("weakened", &Changes::weakened,
              Record<AssociationChange>("AssociationChange", "Cramer's V between two columns.")
                  .field("first", &AssociationChange::first)
                  .field("second", &AssociationChange::second)
                  .field("before", &AssociationChange::before)
                  .field("after", &AssociationChange::after))
      .object("weighted_shares", &Changes::weighted,
              Record<WeightedShareChange>("WeightedShareChange",
                                          "The value of a column whose weighted share moved most.")
                  .field("column", &WeightedShareChange::column)
                  .field("value", &WeightedShareChange::value)
                  .field("before", &WeightedShareChange::before)
                  .field("after", &WeightedShareChange::after))
      .object("changed_by_secret", &Changes::secrets,
              Record<SecretChange>("SecretChange",
                                   "The share of the cells that changed, for one secret value.")
                  .field("secret", &SecretChange::secret)
                  .field("rows", &SecretChange::rows)
                  .field("changed", &SecretChange::changed));
}

Record<GroupedRelease> grouping_record() {
  constexpr auto kRoles = &GroupedRelease::roles;
  return Record<GroupedRelease>("Grouping", "The columns, the groups and their certificate.")
      .field("secret", kAt<kRoles, &MechanismSpec::secret>)
      .field("useful", kAt<kRoles, &MechanismSpec::useful>)
      .field("keep", kAt<kRoles, &MechanismSpec::keep>)
      .object("criterion", kAt<kRoles, &MechanismSpec::criterion>, criterion_record())
      .include(kAt<&GroupedRelease::release, &Release::audit, &Audit::disclosure>,
               disclosure_record())
      .object(
          "readers", [](const GroupedRelease& it) { return judge_readers(evidence_of(it)); },
          readers_record())
      .field("group_size", &GroupedRelease::group_size)
      .field("groups", &GroupedRelease::groups)
      .field("smallest_group_rows", &GroupedRelease::smallest_group_rows)
      .field("largest_group_rows", &GroupedRelease::largest_group_rows)
      .field("together", &GroupedRelease::tied, "The sets of columns that were permuted as one.")
      .field("as_ranges", &GroupedRelease::as_ranges)
      .field("cut_short", &GroupedRelease::cut_short)
      .field("survey_weight", &GroupedRelease::survey_weight);
}

Record<ReleasedGroups> grouped_record() {
  constexpr auto kMade = &ReleasedGroups::made;
  return Record<ReleasedGroups>("GroupedReleaseFields", "The figures of a release in groups.")
      .nullable("output", &ReleasedGroups::output)
      .include(kAt<kMade, &GroupedRelease::release>, rows_record())
      .include(kMade, grouping_record())
      .include(kAt<kMade, &GroupedRelease::changes>, changes_record())
      .field("groups_file", &ReleasedGroups::groups_file)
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
