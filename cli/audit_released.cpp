#include <fmt/core.h>

#include "audit/audit_limits.h"
#include "audit_modes.h"
#include "base/text.h"
#include "base/wording.h"
#include "certify/certification.h"
#include "coding_flags.h"
#include "leakbound/error.h"
#include "leakbound/release_audit.h"
#include "model/columns.h"
#include "outputs.h"
#include "present/summary/summary.h"
#include "result_fields.h"
#include "store/mechanism_format.h"
#include "table_flags.h"

namespace leakbound::cli {
namespace {

/// Small groups are worth a warning when they hold more than this share of the rows.
constexpr double kMostInSmallGroups = 0.05;

/// Another tool wrote it, so nothing that was said of the table's form applies to it.
Table read_released_flags(const Arguments& arguments, const Table& table) {
  return arguments.host().open_table({.path = arguments.required("--released"),
                                      .separator = read_separator(arguments, "--released-sep"),
                                      .header = !arguments.has("--released-no-header"),
                                      .threads = table.threads});
}

ReleaseAudit measure(const Arguments& arguments, const Table& table) {
  if (arguments.all("--mechanism").size() > 1) {
    throw InputError("--released takes one --mechanism, the one that made the file");
  }
  const Table released = read_released_flags(arguments, table);
  ReleaseCheck check{.secret = arguments.columns("--secret"),
                     .columns = arguments.columns("--columns"),
                     .keep = arguments.columns("--keep"),
                     .alpha = arguments.number("--alpha"),
                     .strict = arguments.has("--strict"),
                     .skip_unseen = arguments.has("--skip-unseen")};
  check.confidence = arguments.number("--confidence").value_or(check.confidence);
  if (const auto path = arguments.text("--mechanism")) {
    const MechanismFile file = arguments.host().read_mechanism(*path);
    const MechanismSpec spec = as_certified(file.spec, certify_confidence(file));
    check.bound = read_audit_bound(arguments, &spec);
    return audit_released_file(spec, table, released, check);
  }
  arguments.require("--secret");
  if (check.skip_unseen) {
    throw InputError("--skip-unseen needs --mechanism");
  }
  check.bound = read_audit_bound(arguments, nullptr);
  if (check.strict && !check.bound) {
    throw InputError("--strict needs a bound: give --epsilon or --mechanism");
  }
  return audit_released_file(table, released, check, read_coding_flags(arguments, check.secret));
}

std::string headline_of(const ReleaseAudit& audit) {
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

std::string summarise(const ReleaseAudit& audit) {
  const ReleaseCheck& check = audit.check;
  Summary summary(headline_of(audit));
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
  std::vector<LeakageColumn> columns{{"Realised", audit.realised.leakage},
                                     {"At least", audit.lower_limits, true}};
  if (audit.whole_row) {
    columns.push_back({"Whole row", audit.whole_row->leakage});
  }
  summary.add("Leakage", leakage_table(columns));

  summary.note(fmt::format(
      "Realised is of the groups as published. At least is what the tool that drew them leaks, at "
      "{} for all criteria at once.",
      confidence_level(audit.check.confidence)));
  if (audit.finding == Finding::kWithinNoise) {
    summary.note(
        "This does not prove that the bound holds. If the file was not drawn at random, or the "
        "rule is about the groups as published, the excess is real: give --strict.");
  }
  summary.note(
      "Rows are paired by position. A shuffled or sorted release seems to leak nothing, and cannot "
      "be audited this way.");
  return summary.str();
}

std::vector<std::string> warnings_of(const ReleaseAudit& audit, bool chose_columns) {
  std::vector<std::string> warnings;
  if (audit.mismatched_rows > 0) {
    warnings.push_back(fmt::format(
        "{} cannot have come from the table's row in the same place. If the file was shuffled, it "
        "leaks more than these figures show",
        counted(audit.mismatched_rows, "released row")));
  }
  if (audit.unseen_rows > 0) {
    warnings.push_back(
        fmt::format("unseen values cover {}, which no figure here includes and no bound protects",
                    counted(audit.unseen_rows, "row")));
  }
  const double small =
      static_cast<double>(audit.rows_in_small_groups) / static_cast<double>(audit.rows);
  if (small > kMostInSmallGroups) {
    warnings.push_back(fmt::format(
        "{} of the rows are in groups of fewer than {}, where a leak cannot be told from noise{}",
        percent(small), kFewestTellingRows,
        audit.groups > audit.rows / 2 ? "; if a column is an id, leave it out with --columns"
                                      : ""));
  }
  if (!audit.left_out.empty()) {
    warnings.push_back("the released file also has " + listed(audit.left_out) +
                       ", which no figure here includes");
  }
  for (const std::string& name : audit.check.secret) {
    if (!chose_columns && has_column(audit.check.columns, name)) {
      warnings.push_back("the released file has a column " + in_quotes(name) +
                         ", as the secret is named; to measure the others, give --columns");
    }
  }
  return warnings;
}

JsonObject json_of(const ReleaseAudit& audit) {
  const ReleaseCheck& check = audit.check;
  JsonObject json;
  if (audit.finding) {
    json.boolean("holds", audit.finding == Finding::kWithinBound)
        .boolean("within_sampling_noise", audit.finding == Finding::kWithinNoise)
        .boolean("strict", check.strict)
        .raw("criterion", criterion_json(*check.bound));
  }
  json.texts("secret", check.secret)
      .texts("columns", check.columns)
      .texts("keep", check.keep)
      .texts("left_out", audit.left_out)
      .whole("rows", audit.rows)
      .whole("unseen_rows", audit.unseen_rows)
      .texts("copied_secret", audit.copied_secret)
      .whole("groups", audit.groups)
      .whole("empty_cells", audit.empty_cells)
      .whole("rows_in_small_groups", audit.rows_in_small_groups)
      .whole("mismatched_rows", audit.mismatched_rows)
      .number("alpha", *check.alpha)
      .number("confidence", check.confidence);
  add_disclosure_fields(json, audit.realised);
  json.object("leakage_lower_limits", leakage_object(audit.lower_limits));
  add_disclosure_object(json, "whole_row", audit.whole_row);
  return json;
}

}  // namespace

ExitStatus run_file_audit(const Arguments& arguments) {
  const Table table = read_table_flags(arguments);
  const ReleaseAudit audit = measure(arguments, table);
  print_result(arguments, json_of(audit), summarise(audit),
               table_warnings(table, warnings_of(audit, arguments.has("--columns"))));
  return audit.finding == Finding::kExcess ? ExitStatus::kBoundFails : ExitStatus::kDone;
}

}  // namespace leakbound::cli
