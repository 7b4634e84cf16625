#include <fmt/core.h>

#include <filesystem>
#include <system_error>
#include <utility>

#include "base/text.h"
#include "command.h"
#include "leakbound/error.h"
#include "leakbound/release.h"
#include "outputs.h"
#include "problem_flags.h"
#include "release/refusals.h"
#include "release_result.h"
#include "report_files.h"
#include "search.h"
#include "store/codebook_table.h"
#include "table_flags.h"

namespace leakbound::cli {
namespace {

ReleaseOptions read_release_flags(const Arguments& arguments) {
  const std::string unseen = arguments.choice("--unseen", {"stop", "blank", "random"});
  ReleaseOptions options{.accept_excess = arguments.has("--accept-excess"),
                         .allow_small_values = arguments.has("--allow-small-values"),
                         .allow_revealing = arguments.has("--allow-revealing"),
                         .shuffle = arguments.has("--shuffle"),
                         .key = arguments.text("--key"),
                         .id = arguments.text("--id"),
                         .publish_id = arguments.has("--publish-id")};
  if (unseen != "stop") {
    options.unseen = unseen == "blank" ? Unseen::kBlank : Unseen::kRandom;
  }
  return options;
}

/// A keyed release that is run again must not lose the mechanism that the key was used with.
void protect_saved_mechanism(const std::string& path, const Mechanism& mechanism) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error) || std::filesystem::is_empty(path, error)) {
    return;
  }
  const MechanismSpec saved = read_mechanism_file(path).spec;
  if (saved.kernel != mechanism.spec().kernel || saved.outputs != mechanism.spec().outputs) {
    throw InputError(fmt::format(
        "{0} holds another mechanism, and a new one draws everyone again despite the key. Apply it "
        "with --mechanism {0}, or save the new one under another name",
        in_quotes(path)));
  }
}

Found design_for_release(const Arguments& arguments, const Table& table,
                         const ReleaseOptions& options) {
  if (!arguments.has("--secret") && !arguments.has("--useful")) {
    throw InputError("release needs --mechanism, or else --secret, --useful and --epsilon");
  }
  if (options.accept_excess) {
    throw InputError("--accept-excess needs --mechanism, since a new design has no excess");
  }
  if (options.unseen != Unseen::kStop) {
    throw InputError("--unseen needs --mechanism, since a new design has seen every value");
  }
  if (options.key && !arguments.has("--save-mechanism")) {
    throw InputError(
        "--key needs a saved mechanism, since a new design draws everyone again: give --mechanism, "
        "or --save-mechanism for the first release");
  }
  const DesignRequest request = read_problem_flags(arguments);
  check_outputs(arguments);
  return search(arguments.host(), count_for_release(table, request.problem, options), request,
                table.threads);
}

Mechanism load_for_release(const Arguments& arguments, const Table& table) {
  for (const FlagGroup& group : problem_flags()) {
    for (const Flag& flag : group.flags) {
      arguments.exclude(flag.name, "--mechanism");
    }
  }
  check_outputs(arguments);
  const std::string path = arguments.required("--mechanism");
  if (const Mechanism* held = arguments.host().held_mechanism(path)) {
    return *held;
  }
  MechanismFile file = read_mechanism_file(path);
  const bool stores_counts = file.counts.has_value();
  if (!stores_counts) {
    const OpenTable available(table);
    for (const std::string& name : file.spec.secret) {
      if (!available.has({name})) {
        throw InputError(
            fmt::format("{} stores no counts and the table lacks the secret column {}, so nothing "
                        "can certify it",
                        in_quotes(path), in_quotes(name)));
      }
    }
    file.counts = count_for_audit(table, file.spec);
  }
  try {
    return Mechanism::certify(*file.counts, std::move(file.spec));
  } catch (const BoundError& error) {
    throw BoundError(fmt::format("{} cannot be certified on {}, so it is never applied; {}",
                                 in_quotes(path), stores_counts ? "its own counts" : "this table",
                                 error.what()));
  }
}

Release write_files(const Arguments& arguments, const Table& table, const Mechanism& mechanism,
                    const ReleaseOptions& options, const ReportFiles& reports,
                    const std::optional<Found>& found) {
  Host& host = arguments.host();
  std::vector<Pending> outputs;
  if (const auto path = arguments.text("--save-mechanism")) {
    if (options.key) {
      protect_saved_mechanism(*path, mechanism);
    }
    outputs.push_back(host.stage_mechanism(*path, mechanism));
  }
  if (const auto path = arguments.text("--codebook")) {
    outputs.push_back(host.stage_table(*path, codebook_table(mechanism), Readers::kOwnerOnly));
  }
  PendingRelease staged =
      host.stage_release(arguments.required("--output"), table, mechanism, options);
  reports.stage_for_release(table, mechanism, found, staged.result, options, outputs);
  // The release goes last, so that it never stands beside the codebook of an older one.
  outputs.push_back(staged.output);
  host.commit(outputs);
  return std::move(staged.result);
}

ExitStatus run(const Arguments& arguments) {
  const Table table = read_table_flags(arguments);
  arguments.require("--output");
  const ReleaseOptions options = read_release_flags(arguments);
  const ReportFiles reports(arguments);
  for (const char* input : {"TABLE", "--mechanism"}) {
    if (options.key && arguments.has(input)) {
      require_secret_key(*options.key, arguments.required(input));
    }
  }
  std::optional<Found> found;
  if (!arguments.has("--mechanism")) {
    found = design_for_release(arguments, table, options);
  }
  const Mechanism mechanism = found ? found->design.mechanism : load_for_release(arguments, table);
  arguments.host().console().keep_best(mechanism);
  // Asked first, so that nothing can fail between writing a release and saying so.
  std::vector<std::string> warnings = table_warnings(table);
  const Release written = write_files(arguments, table, mechanism, options, reports, found);
  print_release(arguments, mechanism, written, found, std::move(warnings));
  return ExitStatus::kDone;
}

}  // namespace

Command release_command() {
  std::vector<FlagGroup> groups = problem_flags();
  groups.insert(
      groups.begin(),
      {"Options",
       {output_flag("FILE",
                    "Where to write the released columns; the name's ending sets the format"),
        {"--mechanism", "FILE", "Apply this mechanism, in place of designing one"},
        {"--save-mechanism", "FILE", "Keep the mechanism too"},
        {"--codebook", "FILE", "Write the chance of each true value, given what is released"},
        partition_flag(),
        json_flag()}});
  groups.push_back(
      {"The released rows",
       {{"--shuffle", "", "Write the rows in a random order"},
        {"--key", "FILE",
         "With --id and a saved mechanism: the same output for a person each time"},
        {"--id", "COL", "The column that says whose row it is"},
        {"--publish-id", "", "Write the --id column too; the bound does not cover it"}}});
  groups.push_back(
      {"Releasing what is otherwise refused",
       {{"--unseen", "POLICY", "For values new to --mechanism: stop (default), blank or random"},
        {"--accept-excess", "", "With --mechanism: release even if its bound fails on this table"},
        {"--allow-small-values", "", "Even if over 5% of rows have values that under 5 rows hold"},
        {"--allow-revealing", "",
         "Even if an output can give the secret away: efrl, esfrl, weighted-l1"}}});
  groups.push_back(report_flags());
  groups.push_back(table_flags());
  return {
      "release",
      "Write a table whose useful columns reveal no more than the bound",
      groups,
      {"leakbound release examples/staff.csv --secret sex --useful job --epsilon 0.1 "
       "-o released.csv --save-mechanism mechanism.json",
       "leakbound release examples/staff.csv --mechanism mechanism.json --shuffle -o released.csv"},
      run};
}

}  // namespace leakbound::cli
