#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/commands/command.h"
#include "app/commands/report_files.h"
#include "app/commands/requests.h"
#include "app/options/problem_options.h"
#include "app/options/table_options.h"
#include "app/results/outcome.h"
#include "app/results/shared_records.h"
#include "app/results/summaries.h"
#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound::app {
namespace {

struct Designed {
  Found found;
  std::optional<std::string> output;
  WrittenReports reports;
  Measurement measurement{};
};

Record<Designed> design_record() {
  return Record<Designed>("DesignFields", "A mechanism that was designed and certified.")
      .nullable("output", &Designed::output,
                "The path that the mechanism was written to; None if it stayed in memory.")
      .field(
          "holds", [](const Designed& it) { return it.found.design.mechanism.certificate().holds; },
          kCertifiedHelp)
      .include(&Designed::found, search_record())
      .include(&Designed::measurement, measurement_record())
      .include(&Designed::reports, written_reports_record());
}

Options<DesignRequest> design_rows() {
  return {"Options",
          {{output_option("Where to write the mechanism"), into<&DesignRequest::output>}}};
}

Outcome run_design(const Arguments& arguments, Host& host) {
  DesignRequest request;
  read_task_on_input(arguments, request);
  design_rows().read(arguments, request);
  report_file_rows().read(arguments, request.reports);
  if (!arguments.has("output") && (request.reports.report || request.reports.public_report)) {
    throw InputError(message("option-required",
                             "a report is about a mechanism, which must be saved too: add {}",
                             option("o", "mechanism.json")));
  }
  arguments.require("output");
  return run(request, host).outcome;
}

}  // namespace

Result<Found> run(const DesignRequest& request, Host& host) {
  OpenTask open(host, request);
  const ReportWriter reports(host, request.reports, open.task.search, request.table.threads);
  reports.add_to(open.files.writes(request.output, OutputKind::kMechanism));
  open.files.check();

  // The report on a learned mechanism is about the held-out rows, whose counts it stores.
  std::optional<Counts> counts = request.learn ? std::nullopt : std::optional(open.count());
  Designed made{request.learn ? search(host, open.input.table(), open.task, *request.learn)
                              : search(host, counts.value(), open.task, request.table.threads),
                written_path(host, request.output), reports.written()};
  const Mechanism& mechanism = made.found.design.mechanism;
  std::vector<Pending> outputs = {host.stage_mechanism(request.output, mechanism)};
  if (reports.is_wanted()) {
    ReportSubject subject = reports.subject_of(mechanism, &made.found, request.output, true);
    name_input(subject, host, open.input);
    subject.counts = std::move(counts);
    reports.stage(subject, mechanism, outputs);
  }
  const std::vector<Message> warnings = open.input.warnings(made.found.design.remarks.warnings);
  host.commit(outputs);

  Summary summary(made.output ? "Wrote the mechanism to " + in_quotes(*made.output) + '.'
                              : "Designed and certified a mechanism.");
  made.measurement = measurement_of(made.found.design.mechanism, made.found.before);
  describe_found(summary, host, made.found, made.measurement);
  note_disclosure(summary, {made.output ? "mechanism file" : "mechanism"});
  if (request.learn) {
    summary.note(
        "Its trees are confidential too, since they were trained on the secrets. The figures above "
        "are those of the held-out rows.");
  }
  describe_reports(summary, made.reports);
  Outcome outcome = conclude(host, fields_of(host, design_record(), made), summary.str(), warnings);
  return {std::move(made.found), std::move(outcome)};
}

Command design_command() {
  return {
      "design",
      "Find and certify the mechanism that keeps the most within a bound",
      around(design_rows().group(), problem_options(),
             {learning_options(), report_file_rows().group(), table_or_matrix_options()}),
      {kDesignExample,
       "leakbound design examples/survey.csv --secret sex --useful age,education,job,hours,started "
       "--target union --learn --criterion parity --epsilon 0.2 -o learned.json"},
      run_design,
      [] { return design_record().schema(); }};
}

}  // namespace leakbound::app
