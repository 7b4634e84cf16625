#include <fmt/core.h>

#include "audit_subject.h"
#include "base/text.h"
#include "command.h"
#include "distribution.h"
#include "leakbound/error.h"
#include "outputs.h"
#include "present/report/subject.h"
#include "report_files.h"
#include "table_flags.h"

namespace leakbound::cli {
namespace {

/// Returns the warnings about how the table was read.
std::vector<std::string> read_counts(const Arguments& arguments, ReportSubject& subject) {
  if (arguments.has("--matrix")) {
    std::vector<std::string> warnings;
    subject.counts = count_matrix(arguments, {subject.mechanism.spec}, warnings);
    name_table(subject, arguments, {});
    return warnings;
  }
  if (!arguments.has("TABLE")) {
    for (const Flag& flag : table_flags().flags) {
      if (flag.name != "--threads" && arguments.has(flag.name)) {
        throw InputError(flag.name + " needs TABLE");
      }
    }
    return {};
  }
  const Table table = read_table_flags(arguments);
  subject.counts = count_for_report(table, subject.mechanism);
  name_table(subject, arguments, table);
  return table_warnings(table);
}

ExitStatus run(const Arguments& arguments) {
  Host& host = arguments.host();
  if (!arguments.has("--mechanism")) {
    throw InputError(
        "--mechanism is required. To design one and report on it, type: leakbound design TABLE "
        "--secret COLS --useful COLS --epsilon E -o mechanism.json --report report.html");
  }
  const std::string mechanism = arguments.required("--mechanism");
  const std::string output = arguments.required("--output");
  arguments.exclude("--curve-points", "--public");
  ReportOptions options = read_report_options(arguments);
  options.is_public = arguments.has("--public");
  options.skip_unseen = arguments.has("--skip-unseen");
  check_outputs(arguments, OutputKind::kReport);

  ReportSubject subject{.mechanism = host.read_mechanism(mechanism)};
  if (host.is_file(mechanism)) {
    subject.mechanism_path = mechanism;
  }
  const std::vector<std::string> warnings = read_counts(arguments, subject);
  const reporting::Review review = reporting::review(subject, options.skip_unseen);
  std::vector<Pending> outputs;
  const Report made = stage_report(arguments, output, subject, review, options, outputs);
  host.commit(outputs);

  JsonObject json;
  add_output_field(json, arguments);
  json.text("verdict", made.verdict)
      .boolean("passes", made.passes)
      .texts("cautions", made.cautions)
      .boolean("public", made.is_public);
  Summary summary(made.verdict + (host.is_file(output)
                                      ? fmt::format(" Wrote the report to {}.", in_quotes(output))
                                      : ""));
  for (const std::string& caution : made.cautions) {
    summary.note("CAUTION: " + caution);
  }
  summary.note(made.is_public
                   ? "This is the public form: it has no count, value, path or checksum."
                   : "Keep the report private: it shows what true values say about the secret. "
                     "--public makes a form that can be published.");
  print_result(arguments, json, summary.str(), warnings);
  return made.passes ? ExitStatus::kDone : ExitStatus::kBoundFails;
}

}  // namespace

Command report_command() {
  return {
      "report",
      "Write an HTML page for whoever signs off a release; exit with 1 if the bound fails",
      {{"Options",
        {{"--mechanism", "FILE", "The mechanism; without TABLE it is checked on its own counts"},
         output_flag("FILE", "Where to write the page"),
         {"--public", "", "Leave out all that is confidential"},
         curve_points_flag(),
         {"--time-limit", "SECONDS", "Stops the search for the curve early; it may then vary"},
         {"--skip-unseen", "", "Leave out the rows with values that it has never seen"},
         json_flag()}},
       distribution_flags()},
      {design_command().examples.front(),
       "leakbound report examples/staff.csv --mechanism mechanism.json -o report.html",
       "leakbound report examples/staff.csv --mechanism mechanism.json --public -o public.html"},
      run};
}

}  // namespace leakbound::cli
