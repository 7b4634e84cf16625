#include "app/commands/report_files.h"

#include <chrono>

#include "app/commands/command.h"
#include "app/results/shared_records.h"
#include "base/text.h"
#include "coding/dates.h"
#include "leakbound/error.h"
#include "present/report/provenance.h"

namespace leakbound::app {

Options<ReportFiles> report_file_rows() {
  return {
      "Reports",
      {{{"report", takes::output(), "Write a confidential HTML report, for whoever signs this off"},
        into<&ReportFiles::report>},
       {{"public-report", takes::output(), "Write the form of it that can be published"},
        into<&ReportFiles::public_report>},
       {curve_points_option(), into<&ReportFiles::curve_points>}}};
}

void name_table(ReportSubject& subject, const Host& host, const Table& table) {
  subject.table = table;
  subject.table->path = written_path(host, table.path).value_or("");
}

void name_input(ReportSubject& subject, const Host& host, const Input& input) {
  if (input.is_matrix()) {
    subject.matrix_path = written_path(host, input.name()).value_or("");
  } else {
    name_table(subject, host, input.table());
  }
}

Report stage_report(Host& host, const std::string& name, const ReportSubject& subject,
                    const reporting::Review& review, ReportOptions options,
                    std::vector<Pending>& outputs) {
  Report made;
  {
    const Watched watched(host, options.search.threads, options.search);
    made = reporting::report_of(subject, review, options);
  }
  outputs.push_back(
      host.stage_document(name, made.html, made.is_public ? Readers::kUsual : Readers::kOwnerOnly));
  return made;
}

detail::ReleaseRecord record_of_release(const std::string& name, Descriptor written) {
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  detail::ReleaseRecord record{iso_date(static_cast<Day>(today.time_since_epoch().count()))};
  if (written.is_open()) {
    record.file = name;
    record.sha256 = reporting::sha256_of_file(InputFile(name, std::move(written)));
  }
  return record;
}

Record<WrittenReports> written_reports_record() {
  return Record<WrittenReports>("WrittenReports", "The reports that were written to files.")
      .field("report_file", &WrittenReports::confidential,
             "The path of the confidential report; absent if none was written to a file.")
      .field("public_report_file", &WrittenReports::public_form,
             "The path of the report's public form; absent if none was written to a file.");
}

void describe_reports(Summary& summary, const WrittenReports& written) {
  std::vector<std::string> lines;
  if (written.confidential) {
    lines.push_back(in_quotes(*written.confidential) + " (confidential)");
  }
  if (written.public_form) {
    lines.push_back(in_quotes(*written.public_form) + " (the public form)");
  }
  summary.add("Report", lines);
}

ReportWriter::ReportWriter(Host& host, ReportFiles files, const DesignOptions& search,
                           unsigned threads)
    : host_(&host), files_(std::move(files)), options_{.curve_points = files_.curve_points} {
  // The report's curve is a sketch with an effort of its own, but it stops when the design would.
  options_.search = {.time_limit_seconds = search.time_limit_seconds,
                     .threads = threads,
                     .should_stop = search.should_stop};
  validate(options_);
  if (files_.curve_points && !files_.report) {
    throw InputError(message("option-needs-another", "{} needs {}; the public form has no curve",
                             option("curve-points"), option("report")));
  }
}

void ReportWriter::add_to(FilePlan& plan) const {
  plan.writes(files_.report, OutputKind::kReport).writes(files_.public_report, OutputKind::kReport);
}

ReportSubject ReportWriter::subject_of(const Mechanism& mechanism, const Found* found,
                                       const FilePlan::Name& saved_as, bool is_new) const {
  ReportSubject subject{.mechanism = {mechanism.spec(), mechanism.counts()},
                        .mechanism_path = written_path(*host_, saved_as)};
  subject.internal.mechanism_is_new = is_new && subject.mechanism_path;
  if (found != nullptr) {
    subject.design = found->design;
    subject.problem = found->problem;
  }
  return subject;
}

void ReportWriter::stage(const ReportSubject& subject, const Mechanism& mechanism,
                         std::vector<Pending>& outputs) const {
  const reporting::Review review = reporting::review(subject, false, &mechanism);
  ReportOptions options = options_;
  for (const FilePlan::Name& name : {files_.report, files_.public_report}) {
    if (name) {
      stage_report(*host_, *name, subject, review, options, outputs);
    }
    options.is_public = true;
  }
}

void ReportWriter::stage(const reporting::GroupedSubject& subject,
                         std::vector<Pending>& outputs) const {
  if (const auto& name = files_.report) {
    outputs.push_back(
        host_->stage_document(*name, grouped_report(subject, false), Readers::kOwnerOnly));
  }
  if (const auto& name = files_.public_report) {
    outputs.push_back(host_->stage_document(*name, grouped_report(subject, true)));
  }
}

WrittenReports ReportWriter::written() const {
  return {written_path(*host_, files_.report), written_path(*host_, files_.public_report)};
}

}  // namespace leakbound::app
