#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.h"
#include "command.h"
#include "leakbound/error.h"
#include "leakbound/release.h"
#include "outputs.h"
#include "problem_flags.h"
#include "release/staging.h"
#include "result_fields.h"
#include "search.h"
#include "signals.h"
#include "summary.h"
#include "table/columns.h"
#include "table_flags.h"
#include "wording.h"

namespace leakbound::cli {
namespace {

Found design_for_release(const Arguments& arguments, const Table& table) {
  if (!arguments.has("--secret") && !arguments.has("--useful")) {
    throw InputError("release needs --mechanism, or else --secret, --useful and --epsilon");
  }
  if (arguments.has("--accept-excess")) {
    throw InputError("--accept-excess needs --mechanism, since a new design has no excess");
  }
  const DesignRequest request = read_problem_flags(arguments);
  check_outputs(arguments);
  const Counts counts = count(table, counted_columns(request.problem));
  // The release would refuse these too, but only after the search.
  if (!std::ranges::all_of(counts,
                           [](const auto& row) { return row.second.count().has_value(); })) {
    throw InputError(
        fmt::format("column {} has fractional weights, and only whole rows can be released; design "
                    "accepts them",
                    in_quotes(*table.weight)));
  }
  return search(counts, request, table.threads);
}

Mechanism load_for_release(const Arguments& arguments, const Table& table) {
  for (const FlagGroup& group : problem_flags()) {
    for (const Flag& flag : group.flags) {
      arguments.exclude(flag.name, "--mechanism");
    }
  }
  check_outputs(arguments);
  const std::string path = arguments.required("--mechanism");
  MechanismFile file = read_mechanism_file(path);
  const bool stores_counts = file.counts.has_value();
  if (!stores_counts) {
    const Columns available = read_layout(table).columns;
    for (const std::string& name : file.spec.secret) {
      if (!has_column(available, name)) {
        throw InputError(
            fmt::format("{} stores no counts and the table lacks the secret column {}, so nothing "
                        "can certify it",
                        in_quotes(path), in_quotes(name)));
      }
    }
    file.counts = count(table, audited_columns(file.spec));
  }
  try {
    return Mechanism::certify(*file.counts, std::move(file.spec));
  } catch (const BoundError& error) {
    throw BoundError(fmt::format("{} cannot be certified on {}, so it is never applied; {}",
                                 in_quotes(path), stores_counts ? "its own counts" : "this table",
                                 error.what()));
  }
}

StagedRelease write_files(const Arguments& arguments, const Table& table,
                          const Mechanism& mechanism) {
  std::vector<OutputFile> companions;
  if (const auto path = arguments.text("--save-mechanism")) {
    companions.push_back(stage_mechanism(mechanism, *path));
  }
  if (const auto path = arguments.text("--codebook")) {
    companions.push_back(stage_codebook(mechanism, *path));
  }
  StagedRelease staged = stage_release(CsvFile(table), mechanism, arguments.required("--output"),
                                       {.accept_excess = arguments.has("--accept-excess")});
  // The release goes last, so that it never stands beside the codebook of an older one.
  const HeldSignals held;
  for (OutputFile& file : companions) {
    file.commit();
  }
  staged.file.commit();
  return staged;
}

std::vector<std::string> warnings_of(const Mechanism& mechanism, const StagedRelease& written,
                                     const std::optional<Found>& found) {
  std::vector<std::string> warnings = found ? found->design.warnings : std::vector<std::string>();
  const Release& result = written.result;
  if (!result.audit) {
    warnings.emplace_back("the table lacks the secret, so the bound could not be checked on it");
  } else if (!result.audit->holds) {
    warnings.push_back("the bound does not hold on this table: " +
                       describe_excess(mechanism.spec(), *result.audit));
  }
  if (!written.result.grouped_by.empty()) {
    warnings.push_back(fmt::format(
        "the rows are grouped by {}, and the release keeps their order, so a row's position can "
        "reveal more than the bound allows. Shuffle the released rows before you publish them",
        listed(written.result.grouped_by)));
  }
  return warnings;
}

void report(const Arguments& arguments, const Mechanism& mechanism, const Release& result,
            const std::optional<Found>& found, const std::vector<std::string>& warnings) {
  const std::string output = arguments.required("--output");
  const Audit& audit = result.audit ? *result.audit : mechanism.certificate();
  const Inspection* before = found ? &found->before : nullptr;

  JsonObject json;
  json.text("output", output).whole("rows", result.rows).texts("left_out", result.left_out);
  json.boolean("checked_on_table", result.audit.has_value());
  if (result.audit) {
    json.boolean("holds", audit.holds);
  } else {
    json.raw("holds", "null");
  }
  add_audit_fields(json, mechanism.spec(), audit, before);

  Summary summary(fmt::format(
      "Released {} to {}.{}", counted(result.rows, "row"), in_quotes(output),
      result.audit ? ""
                   : " The bound could not be checked on this table, which lacks the secret; the "
                     "figures are for the table that the mechanism was designed on."));
  describe_audit(summary, mechanism.spec(), audit, before);
  if (found) {
    add_design_fields(json, *found);
    describe_design(summary, *found);
  }
  summary.add("Left out", result.left_out.empty() ? "no column" : listed(result.left_out));
  describe_limits(summary, mechanism.spec(), audit, result.audit ? "this table" : "that table");

  std::vector<std::string> private_files;
  if (const auto path = arguments.text("--save-mechanism")) {
    json.text("mechanism", *path);
    summary.add("Mechanism", in_quotes(*path));
    private_files.emplace_back("mechanism file");
  }
  if (const auto path = arguments.text("--codebook")) {
    json.text("codebook", *path);
    summary.add("Codebook", in_quotes(*path));
    private_files.emplace_back("codebook");
  }
  note_disclosure(summary, private_files);
  print_result(arguments, json, summary.str(), warnings);
}

ExitStatus run(const Arguments& arguments) {
  const Table table = read_table_flags(arguments);
  arguments.require("--output");
  std::optional<Found> found;
  if (!arguments.has("--mechanism")) {
    found = design_for_release(arguments, table);
  }
  const Mechanism mechanism = found ? found->design.mechanism : load_for_release(arguments, table);
  // Asked first, so that nothing can fail between writing a release and saying so.
  std::vector<std::string> warnings = table_warnings(table);
  const StagedRelease written = write_files(arguments, table, mechanism);
  std::ranges::move(warnings_of(mechanism, written, found), std::back_inserter(warnings));
  report(arguments, mechanism, written.result, found, warnings);
  return ExitStatus::kDone;
}

}  // namespace

Command release_command() {
  std::vector<FlagGroup> groups = problem_flags();
  groups.insert(
      groups.begin(),
      {"Options",
       {output_flag("FILE", "Where to write the released columns, as CSV"),
        {"--mechanism", "FILE", "Apply this mechanism, in place of designing one"},
        {"--accept-excess", "", "With --mechanism: release even if its bound fails on this table"},
        {"--save-mechanism", "FILE", "Keep the mechanism too"},
        {"--codebook", "FILE", "Write the chance of each true value, given what is released"},
        json_flag()}});
  groups.push_back(table_flags());
  return {"release",
          "Write a table whose useful columns reveal no more than the bound",
          groups,
          {"leakbound release examples/staff.csv --secret sex --useful job --epsilon 0.1 "
           "-o released.csv --save-mechanism mechanism.json",
           "leakbound release examples/staff.csv --mechanism mechanism.json -o released.csv"},
          run};
}

}  // namespace leakbound::cli
