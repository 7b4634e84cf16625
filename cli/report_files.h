// What `report` shares with the reports of `design` and `release`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.h"
#include "host.h"
#include "json_object.h"
#include "leakbound/report.h"
#include "present/report/review.h"
#include "present/summary/summary.h"
#include "search.h"

namespace leakbound::cli {

Flag curve_points_flag();
/// For design and release.
FlagGroup report_flags();

/// Validates them too.
ReportOptions read_report_options(const Arguments& arguments);

/// Tells `subject` where its counts came from. `table` is ignored with --matrix.
void name_table(ReportSubject& subject, const Arguments& arguments, const Table& table);

/// Makes the report, with the search for its curve watched, and adds its file to `outputs`.
Report stage_report(const Arguments& arguments, const std::string& name,
                    const ReportSubject& subject, const reporting::Review& review,
                    ReportOptions options, std::vector<Pending>& outputs);

/// The files of --report and --public-report. Without either flag, it does nothing.
class ReportFiles {
 public:
  /// Throws for bad flags, and so comes before any work.
  explicit ReportFiles(const Arguments& arguments);

  void stage_for_design(const Table& table, const Counts& counts, const Found& found,
                        std::vector<Pending>& outputs) const;
  void stage_for_release(const Table& table, const Mechanism& mechanism,
                         const std::optional<Found>& found, const Release& release,
                         const ReleaseOptions& options, std::vector<Pending>& outputs) const;

 private:
  [[nodiscard]] bool are_wanted() const;
  /// `saved_by` is the flag that names where a new mechanism goes.
  [[nodiscard]] ReportSubject subject_of(const Table& table, const Mechanism& mechanism,
                                         const Found* found, const std::string& saved_by) const;
  void stage(const ReportSubject& subject, const Mechanism& mechanism,
             std::vector<Pending>& outputs) const;

  const Arguments* arguments_;
  ReportOptions options_;
};

/// Names the files that ReportFiles wrote.
void describe_reports(Summary& summary, JsonObject& json, const Arguments& arguments);

}  // namespace leakbound::cli
