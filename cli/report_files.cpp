#include "report_files.h"

#include <tuple>

#include "base/text.h"
#include "leakbound/error.h"
#include "table_flags.h"

namespace leakbound::cli {

Flag curve_points_flag() {
  return {"--curve-points", "N", "The points on the report's curve, or 0 for none; by size"};
}

FlagGroup report_flags() {
  return {"Reports",
          {{"--report", "FILE", "Write a confidential HTML report, for whoever signs this off"},
           {"--public-report", "FILE", "Write the form of it that can be published"},
           curve_points_flag()}};
}

ReportOptions read_report_options(const Arguments& arguments) {
  ReportOptions options{.curve_points = arguments.whole("--curve-points")};
  options.search.time_limit_seconds = arguments.number("--time-limit");
  validate(options);
  return options;
}

void name_table(ReportSubject& subject, const Arguments& arguments, const Table& table) {
  if (const auto matrix = arguments.text("--matrix")) {
    subject.matrix_path = arguments.host().is_file(*matrix) ? *matrix : "";
    return;
  }
  subject.table = table;
  if (!arguments.host().is_file(table.path)) {
    subject.table->path.clear();
  }
  if (const auto sheet = arguments.text("--sheet")) {
    subject.internal.sheet = sheet;
  }
}

Report stage_report(const Arguments& arguments, const std::string& name,
                    const ReportSubject& subject, const reporting::Review& review,
                    ReportOptions options, std::vector<Pending>& outputs) {
  Host& host = arguments.host();
  Report made;
  {
    const Watched watched(host, read_threads(arguments), options.search);
    made = reporting::report_of(subject, review, options);
  }
  outputs.push_back(
      host.stage_document(name, made.html, made.is_public ? Readers::kUsual : Readers::kOwnerOnly));
  return made;
}

ReportFiles::ReportFiles(const Arguments& arguments)
    : arguments_(&arguments), options_(read_report_options(arguments)) {
  if (options_.curve_points && !arguments.has("--report")) {
    throw InputError("--curve-points needs --report; the public form has no curve");
  }
  if (are_wanted() && !arguments.has("--output")) {
    throw InputError(
        "a report is about a mechanism, which must be saved too: add -o mechanism.json");
  }
}

bool ReportFiles::are_wanted() const {
  return arguments_->has("--report") || arguments_->has("--public-report");
}

ReportSubject ReportFiles::subject_of(const Table& table, const Mechanism& mechanism,
                                      const Found* found, const std::string& saved_by) const {
  const Arguments& arguments = *arguments_;
  ReportSubject subject{.mechanism = {mechanism.spec(), mechanism.counts()}};
  name_table(subject, arguments, table);
  for (const std::string& flag : {std::string("--mechanism"), saved_by}) {
    const auto name = arguments.text(flag);
    if (name && arguments.host().is_file(*name)) {
      subject.mechanism_path = *name;
      subject.internal.mechanism_is_new = flag == saved_by;
    }
  }
  if (found != nullptr) {
    subject.design = found->design;
    subject.problem = found->problem;
  }
  return subject;
}

void ReportFiles::stage_for_design(const Table& table, const Counts& counts, const Found& found,
                                   std::vector<Pending>& outputs) const {
  if (are_wanted()) {
    ReportSubject subject = subject_of(table, found.design.mechanism, &found, "--output");
    subject.counts = counts;
    stage(subject, found.design.mechanism, outputs);
  }
}

void ReportFiles::stage_for_release(const Table& table, const Mechanism& mechanism,
                                    const std::optional<Found>& found, const Release& release,
                                    const ReleaseOptions& options,
                                    std::vector<Pending>& outputs) const {
  if (are_wanted()) {
    ReportSubject subject =
        subject_of(table, mechanism, found ? &*found : nullptr, "--save-mechanism");
    subject.counts = release.counts;
    subject.release = release;
    subject.release_options = options;
    stage(subject, mechanism, outputs);
  }
}

void ReportFiles::stage(const ReportSubject& subject, const Mechanism& mechanism,
                        std::vector<Pending>& outputs) const {
  const reporting::Review review = reporting::review(subject, false, &mechanism);
  ReportOptions options = options_;
  for (const char* flag : {"--report", "--public-report"}) {
    if (const auto name = arguments_->text(flag)) {
      stage_report(*arguments_, *name, subject, review, options, outputs);
    }
    options.is_public = true;
  }
}

void describe_reports(Summary& summary, JsonObject& json, const Arguments& arguments) {
  std::vector<std::string> lines;
  for (const auto& [flag, field, form] :
       {std::tuple("--report", "report_file", " (confidential)"),
        std::tuple("--public-report", "public_report_file", " (the public form)")}) {
    const auto name = arguments.text(flag);
    if (name && arguments.host().is_file(*name)) {
      json.text(field, *name);
      lines.push_back(in_quotes(*name) + form);
    }
  }
  summary.add("Report", lines);
}

}  // namespace leakbound::cli
