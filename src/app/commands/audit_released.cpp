#include <fmt/format.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "app/commands/audit_modes.h"
#include "app/host/input.h"
#include "app/results/outcome.h"
#include "app/results/shared_records.h"
#include "audit/limits.h"
#include "base/text.h"
#include "base/wording.h"
#include "certify/later_table.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "present/summary/sentences.h"
#include "present/summary/summary.h"

namespace leakbound::app {
namespace {

ReleaseAudit measure_file(Host& host, const AuditRequest& request, const Table& table,
                          std::vector<Message>& warnings) {
  if (request.mechanisms.size() > 1) {
    throw InputError(message("options-conflict", "{} takes one {}, the one that made the file",
                             option("released"), option("mechanism")));
  }
  const Table released = host.open_table(*request.released);
  ReleaseCheck check{.secret = request.secret,
                     .columns = request.columns,
                     .keep = request.keep,
                     .alpha = request.alpha,
                     .strict = request.strict,
                     .skip_unseen = request.skip_unseen};
  check.confidence = request.confidence.value_or(check.confidence);
  if (!request.mechanisms.empty()) {
    const MechanismFile file = host.read_mechanism(request.mechanisms.front());
    const MechanismSpec spec = as_certified(file.spec, certify_confidence(file));
    check.bound = audit_bound(request, &spec);
    if (!spec.after.empty()) {
      warnings.push_back(message("earlier-not-named",
                                 "the bound is on this release and earlier ones together, and only "
                                 "this file is measured here"));
    }
    return audit_released_file(spec, table, released, check);
  }
  if (check.skip_unseen) {
    throw InputError(
        message("option-needs-another", "{} needs {}", option("skip-unseen"), option("mechanism")));
  }
  check.bound = audit_bound(request, nullptr);
  if (check.strict && !check.bound) {
    throw InputError(message("option-needs-another", "{} needs a bound: give {} or {}",
                             option("strict"), option("epsilon"), option("mechanism")));
  }
  return audit_released_file(table, released, check, request.coding);
}

/// Small groups are worth a warning when they hold more than this share of the rows.
constexpr double kMostInSmallGroups = 0.05;

std::string file_headline(const ReleaseAudit& audit) {
  const std::string name = audit.check.bound.value_or(Criterion()).name;
  const double least = audit.lower_limits.at(name);
  const std::string figures = fmt::format(
      "{} is {} as published, and {}", name, figure(audit.realised.leakage.at(name)),
      least > 0 ? fmt::format("the leakage behind it is at least {}, at {}",
                              figure(least, Round::kDown), confidence_level(audit.check.confidence))
                : "chance alone could explain that");
  if (!audit.copied_secret.empty() && audit.finding != Finding::kWithinBound) {
    return fmt::format("The file publishes the secret, {}, row for row.",
                       listed(audit.copied_secret));
  }
  if (!audit.finding) {
    return "In this file, " + figures + '.';
  }
  if (audit.finding == Finding::kWithinBound) {
    return "The groups as published meet the bound.";
  }
  if (audit.finding == Finding::kWithinNoise) {
    return "The excess is within sampling noise: " + figures + '.';
  }
  return audit.check.strict ? fmt::format("The groups as published exceed the bound: {} is {}.",
                                          name, figure(audit.realised.leakage.at(name), Round::kUp))
                            : "The excess is real, beyond sampling noise: " + figures + '.';
}

ReaderVerdicts readers_of_file(const ReleaseAudit& audit) {
  return judge_readers(
      {.check = audit.finding == Finding::kExcess ? BoundCheck::kFails : BoundCheck::kOnlyMeasured,
       .keep = audit.check.keep,
       .has_unseen_rows = audit.unseen_rows > 0,
       .is_file_audit = true});
}

std::string summarise(const Host& host, const ReleaseAudit& audit) {
  const ReleaseCheck& check = audit.check;
  Summary summary(file_headline(audit));
  summary.add("Secret", listed(check.secret));
  summary.add("Released", fmt::format("{} ({} in {}, with {})", listed(check.columns),
                                      counted(audit.rows, "row"), counted(audit.groups, "group"),
                                      counted(audit.empty_cells, "empty cell")));
  if (!check.keep.empty()) {
    summary.add("Beside", listed(check.keep) + " (known already)");
  }
  summary.add("Coding", describe_coding(audit.coding));
  if (check.bound) {
    summary.add("Bound", describe_bound(*check.bound));
  }
  summary.add("Groups", describe_protection(audit.realised));
  describe_parity(summary, audit.realised, check.keep);
  std::vector<LeakageColumn> columns{{"Realised", audit.realised.leakage},
                                     {"At least", audit.lower_limits, true}};
  if (audit.whole_row) {
    columns.push_back({"Whole row", audit.whole_row->leakage});
  }
  summary.add("Leakage", leakage_table(columns));
  describe_readers(summary, readers_of_file(audit), host.console().spelling());

  summary.note(fmt::format(
      "Realised is of the groups as published. At least is what the tool that drew them leaks, at "
      "{} for all criteria at once.",
      confidence_level(audit.check.confidence)));
  if (audit.finding == Finding::kWithinNoise) {
    summary.note(host.spell(
        compose("This does not prove that the bound holds. If the file was not drawn at random, or "
                "the rule is about the groups as published, the excess is real: give {}.",
                option("strict"))));
  }
  summary.note(
      "Rows are paired by position. A shuffled or sorted release seems to leak nothing, and cannot "
      "be audited this way.");
  return summary.str();
}

std::vector<Message> warnings_of(const ReleaseAudit& audit, bool chose_columns) {
  std::vector<Message> warnings;
  if (audit.mismatched_rows > 0) {
    warnings.push_back(message("rows-mismatched",
                               "{} cannot have come from the table's row in the same place. If the "
                               "file was shuffled, it leaks more than these figures show",
                               counted(audit.mismatched_rows, "released row")));
  }
  if (audit.unseen_rows > 0) {
    warnings.push_back(
        message("unseen-rows",
                "unseen values cover {}, which no figure here includes and no bound protects",
                counted(audit.unseen_rows, "row")));
  }
  const double small =
      static_cast<double>(audit.rows_in_small_groups) / static_cast<double>(audit.rows);
  if (small > kMostInSmallGroups) {
    warnings.push_back(message(
        "groups-too-small",
        "{} of the rows are in groups of fewer than {}, where a leak cannot be told from noise{}",
        percent(small), kFewestTellingRows,
        audit.groups > audit.rows / 2
            ? compose("; if a column is an id, leave it out with {}", option("columns"))
            : ""));
  }
  if (!audit.left_out.empty()) {
    warnings.push_back(message("columns-left-out",
                               "the released file also has {}, which no figure here includes",
                               listed(audit.left_out)));
  }
  for (const std::string& name : audit.check.secret) {
    if (!chose_columns && has_column(audit.check.columns, name)) {
      warnings.push_back(message("secret-is-released",
                                 "the released file has a column {}, as the secret is named; to "
                                 "measure the others, give {}",
                                 in_quotes(name), option("columns")));
    }
  }
  return warnings;
}

Record<ReleaseAudit> file_audit_record() {
  constexpr auto kCheck = &ReleaseAudit::check;
  return Record<ReleaseAudit>("", "")
      .sometimes([](const ReleaseAudit& it) { return it.finding ? &it : nullptr; },
                 Record<ReleaseAudit>("", "")
                     .field(
                         "holds",
                         [](const ReleaseAudit& it) { return it.finding == Finding::kWithinBound; },
                         kAuditHoldsHelp)
                     .field(
                         "within_sampling_noise",
                         [](const ReleaseAudit& it) { return it.finding == Finding::kWithinNoise; },
                         kWithinNoiseHelp)
                     .field("strict", kAt<kCheck, &ReleaseCheck::strict>,
                            "For a released file with a bound: whether nothing was allowed for "
                            "sampling noise.")
                     .object("criterion", kAt<kCheck, &ReleaseCheck::bound>, criterion_record(),
                             kAuditedBoundHelp))
      .field("secret", kAt<kCheck, &ReleaseCheck::secret>, kSecretHelp)
      .field("columns", kAt<kCheck, &ReleaseCheck::columns>,
             "For a released file: the columns that were measured.")
      .field("keep", kAt<kCheck, &ReleaseCheck::keep>, kKeepHelp)
      .field("left_out", &ReleaseAudit::left_out,
             "For a released file: its columns that no figure includes.")
      .field("rows", &ReleaseAudit::rows, "For a released file: how many rows were measured.")
      .field("unseen_rows", &ReleaseAudit::unseen_rows, kSkippedRowsHelp)
      .field("copied_secret", &ReleaseAudit::copied_secret,
             "For a released file: the secret columns that a measured column repeats row for row.")
      .field("groups", &ReleaseAudit::groups,
             "For a released file: how many combinations of kept and released cells it has.")
      .field("empty_cells", &ReleaseAudit::empty_cells,
             "For a released file: how many secret values its groups lack, summed over the groups.")
      .field("rows_in_small_groups", &ReleaseAudit::rows_in_small_groups,
             "For a released file: how many rows are in groups of fewer than 10.")
      .field(
          "mismatched_rows", &ReleaseAudit::mismatched_rows,
          "For a released file: how many rows cannot have come from the table's row in that place.")
      .field("alpha", kAt<kCheck, &ReleaseCheck::alpha>, kAlphaHelp)
      .field("confidence", kAt<kCheck, &ReleaseCheck::confidence>,
             "For a released file: the least chance that all the lower limits are true at once.")
      .include(&ReleaseAudit::realised, disclosure_record())
      .object("readers", readers_of_file, readers_record(), kReadersHelp)
      .field("leakage_lower_limits", &ReleaseAudit::lower_limits,
             "For a released file: lower confidence limits on the leakage of whatever drew it.")
      .object("whole_row", &ReleaseAudit::whole_row, disclosure_record(), kWholeRowHelp);
}

}  // namespace

std::shared_ptr<const Schema> file_audit_schema() { return file_audit_record().schema(); }

AuditResult audit_file(const AuditRequest& request, Host& host) {
  const Table table = host.open_table(told_of(request.table, request.coding));
  std::vector<Message> warnings;
  ReleaseAudit audit = measure_file(host, request, table, warnings);
  append(warnings, warnings_of(audit, !request.columns.empty()));
  Outcome outcome = conclude(host, fields_of(host, file_audit_record(), audit),
                             summarise(host, audit), table_warnings(table, warnings));
  outcome.passes = audit.finding != Finding::kExcess;
  return {.released = std::move(audit), .outcome = std::move(outcome)};
}

}  // namespace leakbound::app
