#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/commands/command.h"
#include "app/commands/report_files.h"
#include "app/commands/requests.h"
#include "app/options/table_options.h"
#include "app/results/outcome.h"
#include "app/results/shared_records.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "present/report/report_files.h"

namespace leakbound::app {
namespace {

struct WrittenReport {
  Report report;
  std::optional<std::string> output;
  ReaderVerdicts readers;
};

Record<WrittenReport> report_record() {
  constexpr auto kReport = &WrittenReport::report;
  return Record<WrittenReport>("ReportFields", "The verdict of a report.")
      .nullable("output", &WrittenReport::output,
                "The path that the page was written to; None if it stayed in memory.")
      .field("verdict", kAt<kReport, &Report::verdict>, "The page's headline.")
      .field("passes", kAt<kReport, &Report::passes>,
             "False when the bound fails beyond any allowed noise, or its confidence is not "
             "certified.")
      .field("cautions", kAt<kReport, &Report::cautions>,
             "The page's sentences that qualify the verdict, and may void it.")
      .object("readers", &WrittenReport::readers, readers_record(), kReadersHelp)
      .field("public", kAt<kReport, &Report::is_public>,
             "Whether this is the public form, which leaves out all that is confidential.");
}

Options<ReportRequest> report_rows() {
  constexpr auto kOptions = &ReportRequest::options;
  return {
      "Options",
      {{{"mechanism", takes::mechanism(),
         compose("The mechanism; without {} it is checked on its own counts", option("TABLE"))},
        into<&ReportRequest::mechanism>},
       {output_option("Where to write the page"), into<&ReportRequest::output>},
       {{"public", takes::nothing(), "Leave out all that is confidential"},
        into<kOptions, &ReportOptions::is_public>},
       {curve_points_option(), into<kOptions, &ReportOptions::curve_points>},
       {{"time-limit", takes::number("SECONDS"),
         "Stops the search for the curve early; it may then vary"},
        into<kOptions, &ReportOptions::search, &DesignOptions::time_limit_seconds>},
       {{"skip-unseen", takes::nothing(), "Leave out the rows with values that it has never seen"},
        into<kOptions, &ReportOptions::skip_unseen>}}};
}

Outcome run_report(const Arguments& arguments, Host& host) {
  if (!arguments.has("mechanism")) {
    throw InputError(message("option-required", "{} is required. {}", option("mechanism"),
                             how_to_design_and_report()));
  }
  arguments.require("output");
  arguments.forbid_both("curve-points", "public");
  ReportRequest request;
  report_rows().read(arguments, request);
  const bool has_input = arguments.has("TABLE") || arguments.has("matrix");
  if (!has_input) {
    arguments.forbid_without(options_about_the_file(), option("TABLE"));
  }
  const Table table =
      has_input ? read_table_or_matrix(arguments, request.matrix) : read_absent_table(arguments);
  request.table = only_if(arguments.has("TABLE"), table);
  request.options.search.threads = table.threads;
  return run(request, host).outcome;
}

/// Returns the warnings about how the input was read.
std::vector<Message> read_counts(Host& host, const ReportRequest& request, ReportSubject& subject) {
  if (!request.table && !request.matrix) {
    return {};
  }
  const MechanismSpec& spec = subject.mechanism.spec;
  const Input input(host, request.table.value_or(Table()), request.matrix, spec.secret,
                    spec.useful);
  subject.counts = input.is_matrix() ? input.count(audited_columns(spec))
                                     : count_for_report(input.table(), subject.mechanism);
  name_input(subject, host, input);
  return input.warnings();
}

}  // namespace

Result<Report> run(const ReportRequest& request, Host& host) {
  validate(request.options);
  FilePlan(host)
      .reads_source(request.table ? std::optional(request.table->path) : request.matrix)
      .reads_source(request.mechanism)
      .writes(request.output, OutputKind::kReport)
      .check();

  ReportSubject subject{.mechanism = host.read_mechanism(request.mechanism),
                        .mechanism_path = written_path(host, request.mechanism)};
  const std::vector<Message> warnings = read_counts(host, request, subject);
  const reporting::Review review = reporting::review(subject, request.options.skip_unseen,
                                                     host.held_mechanism(request.mechanism));
  std::vector<Pending> outputs;
  WrittenReport made{stage_report(host, request.output, subject, review, request.options, outputs),
                     written_path(host, request.output),
                     request.options.is_public ? review.claim.readers : review.readers};
  host.commit(outputs);

  const Report& report = made.report;
  Summary summary(
      report.verdict +
      (made.output ? fmt::format(" Wrote the report to {}.", in_quotes(*made.output)) : ""));
  describe_readers(summary, made.readers, host.console().spelling());
  for (const Message& caution : report.cautions_as_data) {
    summary.note("CAUTION: " + host.spell(caution));
  }
  summary.note(report.is_public
                   ? "This is the public form: it has no count, value, path or checksum."
                   : host.spell(compose("Keep the report private: it shows what true values say "
                                        "about the secret. {} makes a form that can be published.",
                                        option("public"))));
  Outcome outcome = conclude(host, fields_of(host, report_record(), made), summary.str(), warnings);
  outcome.passes = report.passes;
  return {std::move(made.report), std::move(outcome)};
}

Message how_to_design_and_report() {
  return compose("To design one and report on it, type: {} {} {} {} {} {} {}", command("design"),
                 option("TABLE"), option("secret", "COLS"), option("useful", "COLS"),
                 option("epsilon", "E"), option("o", "mechanism.json"),
                 option("report", "report.html"));
}

Command report_command() {
  return {
      "report",
      "Write an HTML page for whoever signs off a release; exit with 1 if the bound fails",
      {report_rows().group(), table_or_matrix_options()},
      {kDesignExample,
       "leakbound report examples/staff.csv --mechanism mechanism.json -o report.html",
       "leakbound report examples/staff.csv --mechanism mechanism.json --public -o public.html"},
      run_report,
      [] { return report_record().schema(); }};
}

}  // namespace leakbound::app
