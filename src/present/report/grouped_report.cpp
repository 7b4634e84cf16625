#include "present/report/grouped_report.h"

#include <fmt/format.h>

#include "base/wording.h"
#include "coding/advice.h"
#include "leakbound/version.h"
#include "model/criterion_traits.h"
#include "present/report/blocks.h"
#include "present/report/cautions.h"
#include "present/report/forms.h"
#include "present/report/provenance.h"
#include "present/summary/evaluation_facts.h"
#include "present/summary/grouped_facts.h"
#include "present/summary/release_facts.h"
#include "present/summary/sentences.h"

namespace leakbound::reporting {
namespace {

using markup::element;
using markup::Markup;

Claim claim_of_groups(const GroupedSubject& subject, bool is_public) {
  const GroupedRelease& made = subject.made;
  const MechanismSpec& roles = made.roles;
  return {
      .verdict = Verdict::kHolds,
      .secret = roles.secret,
      .useful = roles.useful,
      .keep = roles.keep,
      .criterion = roles.criterion,
      .policy = find_alias(made.asked.name) != nullptr ? std::optional(made.asked) : std::nullopt,
      .method = "balanced groups",
      .reads_secret = true,
      .releases_values = !made.as_ranges,
      .coded_secret_limits = spell_each(coded_secret_limits(roles.coding, roles.secret)),
      .shuffled = made.options.shuffle,
      .date = subject.record.date,
      .group_size = made.group_size,
      .published_id = made.options.publish_id ? made.options.id : std::nullopt,
      .released_columns = made.written,
      .readers = judge_readers(evidence_of(made), is_public)};
}

/// Every warning but two is about the guarantee. Those two are true of most tables and cannot void
/// it, so they stand among the changes.
bool is_caution(const Message& warning) {
  return warning.code != "large-groups" && warning.code != "rare-values-appear";
}

std::vector<std::string> cautions_of_groups(const GroupedSubject& subject, bool is_public) {
  std::vector<Message> cautions = subject.doubts;
  const Release& release = subject.made.release;
  std::ranges::copy_if(release.remarks.warnings, std::back_inserter(cautions), is_caution);
  if (const auto certain = describe_certainty(release.audit->disclosure)) {
    cautions.emplace_back(*certain);
  }
  return spell_each(worded_cautions({}, std::move(cautions), is_public));
}

Markup group_figures(const GroupedRelease& made) {
  const Criterion& criterion = made.roles.criterion;
  return tiles(tile("Groups", with_commas(made.groups),
                    {"Smallest: " + counted(made.smallest_group_rows, "row"),
                     "Largest: " + counted(made.largest_group_rows, "row")}) +
               tile(fmt::format("{} ({})", made.roles.keep.empty() ? "Leakage" : "Added leakage",
                                criterion.name),
                    measured_leakage(criterion, *made.release.audit),
                    {fmt::format("Bound: {}", criterion.epsilon)}) +
               tile("Cells unchanged", percent(made.changes.unchanged),
                    {made.as_ranges ? "The rest are ranges or sets"
                                    : "Every column keeps its exact distribution"}));
}

template <typename Item, typename Row>
Markup titled_table(const std::string& title, const std::string& explanation, PageTable table,
                    const std::vector<Item>& items, const Row& row_of) {
  std::ranges::transform(items, std::back_inserter(table.rows), row_of);
  return items.empty()
             ? Markup()
             : element("h3", prose(title)) + paragraph(explanation) + html_table(title, table);
}

Markup changes_section(const GroupedRelease& made) {
  using Row = std::vector<std::string>;
  const Changes& changes = made.changes;
  Markup body = paragraph(sentence(describe_cells_kept(made)));
  if (changes.unique_records > 0) {
    body += paragraph(sentence(describe_republished(made.release)) +
                      " Such a record may stand in another row of its group, and a reader cannot "
                      "tell it from one that the permutation made.");
  }
  for (const Message& warning : made.release.remarks.warnings) {
    body += is_caution(warning) ? Markup() : paragraph(sentence(spell(warning)));
  }
  body += titled_table(
      "Each column",
      "For numbers and dates, a cell is near if it moved past at most a tenth of the rows.",
      {{"Column", "Unchanged", "Near"}}, changes.columns, [](const ColumnChange& column) {
        return Row{label_of({column.name}), percent(column.unchanged),
                   column.near ? percent(*column.near) : ""};
      });
  body += titled_table(
      "The associations that weakened most",
      "Cramér's V runs from 0 for none to 1. Those that run through the secret must weaken.",
      {.header = {"Column", "With", "Before", "After"}, .word_columns = 2}, changes.weakened,
      [](const AssociationChange& pair) {
        return Row{label_of({pair.first}), label_of({pair.second}),
                   fmt::format("{:.3f}", pair.before), fmt::format("{:.3f}", pair.after)};
      });
  body += titled_table("Shares weighted by " + made.survey_weight.value_or(""),
                       "Weights and values are permuted apart, so weighted shares move. This is "
                       "the value that moved most in each column.",
                       {.header = {"Column", "Value", "Before", "After"}, .word_columns = 2},
                       changes.weighted, [](const WeightedShareChange& share) {
                         return Row{label_of({share.column}), label_of({share.value}),
                                    percent(share.before), percent(share.after)};
                       });
  body += titled_table(
      "Whose rows changed", "The people of a rarer secret value are usually moved further.",
      {{"Secret", "Rows", "Cells changed"}}, changes.secrets, [](const SecretChange& secret) {
        return Row{label_of(secret.secret), with_commas(secret.rows), percent(secret.changed)};
      });
  return section("changes", "What was changed", body);
}

Markup measured_section(const Evaluation& found) {
  Summary summary("");
  describe_evaluation(summary, found, {}, std::nullopt);
  return section("measured", "What an attack found",
                 paragraph(fmt::format("Boosted trees were trained to guess the secret, and judged "
                                       "on other people, among {}. Each AUC has its 95% interval.",
                                       counted(found.sampled_rows, "row"))) +
                     fact_list(facts_of(summary)) + note(kAttackIsNoProof));
}

Markup groups_certificate(const GroupedSubject& subject) {
  const GroupedRelease& made = subject.made;
  Summary summary("");
  describe_grouping(summary, made);
  summary.add("Released",
              fmt::format("{} of {}, {}in the table's order", counted(made.release.rows, "row"),
                          every_name(made.written), made.options.shuffle ? "not " : ""));
  summary.add("Left out", every_name(made.release.left_out));
  Markup facts = facts_of(summary);
  if (can_be_read_again(subject.table) && std::filesystem::is_regular_file(subject.table)) {
    facts += fact("Table",
                  checksum("SHA-256 of " + subject.table.native(), sha256_of_file(subject.table)));
  }
  facts += fact("Version", fmt::format("leakbound {}", version()));
  return section(
      "certificate", "The certificate",
      paragraph(fmt::format("Code that relies on nothing from the search checked each group's "
                            "size, its counts of the secret "
                            "in exact or outward-rounded arithmetic, and that {}. The groups come "
                            "from a search, and better ones may exist.",
                            made.as_ranges ? "all its rows are released alike"
                                           : "each column was only permuted within it")) +
          fact_list(facts));
}

}  // namespace

std::string grouped_report(const GroupedSubject& subject, bool is_public) {
  const GroupedRelease& made = subject.made;
  const Claim claim = claim_of_groups(subject, is_public);
  const std::vector<std::string> cautions = cautions_of_groups(subject, is_public);
  if (is_public) {
    return public_form(claim, made.changes.unchanged, cautions);
  }
  const std::string example =
      fmt::format("Here, {}.", describe_protection(made.release.audit->disclosure).front());
  return confidential_page(claim, verdict_panel(claim, {}, example, cautions) + group_figures(made),
                           readers_section(claim.readers) + protection_section(claim) +
                               changes_section(made) + measured_section(subject.evaluation) +
                               groups_certificate(subject) + sign_off_section(subject.record));
}

}  // namespace leakbound::reporting
