#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/host/input.h"
#include "app/host/search.h"
#include "app/options/arguments.h"
#include "app/results/record.h"
#include "leakbound/report.h"
#include "present/report/grouped_report.h"
#include "present/report/review.h"
#include "present/summary/summary.h"

// What `report` shares with the reports of `design` and `release`.

namespace leakbound::app {

/// For design and release.
Options<ReportFiles> report_file_rows();

/// Tells `subject` which table its counts came from.
void name_table(ReportSubject& subject, const Host& host, const Table& table);
/// The same for a table or a matrix.
void name_input(ReportSubject& subject, const Host& host, const Input& input);

/// Makes the report, with the search for its curve watched, and adds its file to `outputs`.
Report stage_report(Host& host, const std::string& name, const ReportSubject& subject,
                    const reporting::Review& review, ReportOptions options,
                    std::vector<Pending>& outputs);

/// Today's date, and the checksum of what was `written` under `name`, if that is open.
detail::ReleaseRecord record_of_release(const std::string& name, Descriptor written);

/// The reports that were written to files.
struct WrittenReports {
  std::optional<std::string> confidential;
  std::optional<std::string> public_form;
};

Record<WrittenReports> written_reports_record();
void describe_reports(Summary& summary, const WrittenReports& written);

/// Writes the reports that come with a design or a release.
class ReportWriter {
 public:
  /// Throws for what is wrong with `files`, and so comes before any work.
  ReportWriter(Host& host, ReportFiles files, const DesignOptions& search, unsigned threads);

  [[nodiscard]] bool is_wanted() const { return files_.report || files_.public_report; }
  void add_to(FilePlan& plan) const;

  /// `found` is the design, if this run made one. `saved_as` is the file that the mechanism is in,
  /// or with `is_new` the one that it is about to be saved in.
  [[nodiscard]] ReportSubject subject_of(const Mechanism& mechanism, const Found* found,
                                         const FilePlan::Name& saved_as, bool is_new) const;
  void stage(const ReportSubject& subject, const Mechanism& mechanism,
             std::vector<Pending>& outputs) const;
  void stage(const reporting::GroupedSubject& subject, std::vector<Pending>& outputs) const;
  [[nodiscard]] WrittenReports written() const;

 private:
  Host* host_;
  ReportFiles files_;
  ReportOptions options_;
};

}  // namespace leakbound::app
