#include "leakbound/report.h"

#include <fmt/format.h>

#include "base/text.h"
#include "certify/later_table.h"
#include "design/curve/epsilons.h"
#include "io/file_kind.h"
#include "io/output_file.h"
#include "leakbound/curve.h"
#include "leakbound/error.h"
#include "present/report/cautions.h"
#include "present/report/forms.h"
#include "present/report/report_files.h"
#include "present/report/review.h"
#include "solver/core/control.h"
#include "store/table_for.h"
#include "table/count/count_for_bins.h"
#include "table/read/open_table.h"

namespace leakbound {

void require_page_name(const std::filesystem::path& path) {
  const std::string ending = ending_of(path);
  // A device or a pipe has no ending.
  if (!ending.empty() && ending != ".html" && ending != ".htm") {
    throw InputError(fmt::format("a report is an HTML page, so {} must end in .html{}",
                                 in_quotes(path.native()),
                                 ending == ".pdf" ? "; a browser can print it to PDF" : ""));
  }
}

void Report::save(const std::filesystem::path& path) const {
  require_page_name(path);
  OutputFile file(path, is_public ? Readers::kUsual : Readers::kOwnerOnly);
  file.write(html);
  file.commit();
}

void validate(const ReportOptions& options) {
  validate(options.search);
  const std::size_t points = options.curve_points.value_or(0);
  if (points == 1 || points > kMostCurvePoints) {
    throw InputError(
        fmt::format("the number of curve points is {}; it must be from 2 to {}, or 0 for no curve",
                    points, kMostCurvePoints));
  }
}

Counts count_for_report(const Table& table, const MechanismFile& mechanism) {
  const MechanismSpec& spec = mechanism.spec;
  const Table told = table_for(table, {spec});
  const OpenTable file(
      spec.confidence && mechanism.counts ? table_for(told, spec, *mechanism.counts) : told);
  Columns present = audited_columns(spec);
  std::erase_if(present, [&](const std::string& name) { return !file.has({name}); });
  return count_for_bins(file, audited_columns(checkable_part(spec, present)), spec.coding);
}

Report reporting::report_of(const ReportSubject& subject, const Review& review,
                            const ReportOptions& options) {
  std::vector<Message> as_data = cautions_of(subject, review, options.is_public);
  std::vector<std::string> cautions = spell_each(as_data);
  return {.html = options.is_public ? public_form(review.claim, share_kept(review.audit), cautions)
                                    : full_form(subject, review, options, cautions),
          .is_public = options.is_public,
          .verdict = headline(review.claim),
          .passes = passes(review.claim.verdict),
          .cautions = std::move(cautions),
          .cautions_as_data = std::move(as_data)};
}

Report report(const ReportSubject& subject, const ReportOptions& options) {
  validate(options);
  return reporting::report_of(subject, reporting::review(subject, options.skip_unseen), options);
}

Report report(const Table& table, const std::filesystem::path& mechanism,
              const ReportOptions& options) {
  validate(options);
  ReportSubject subject{
      .mechanism = read_mechanism_file(mechanism), .table = table, .mechanism_path = mechanism};
  subject.counts = count_for_report(table, subject.mechanism);
  return report(subject, options);
}

}  // namespace leakbound
