// A mechanism, checked on a table: what every section of the full report draws on.
#pragma once

#include "certify/later_table.h"
#include "coding/exposed_people.h"
#include "leakbound/report.h"
#include "present/report/claim.h"

namespace leakbound::reporting {

struct Review {
  /// Without a target or a survey weight that the table lacks, or a confidence that the release
  /// voids.
  MechanismSpec spec;
  /// The rows that the mechanism covers, as they were given, and as it codes them.
  Counts given;
  Counts counts;
  Audit audit{};
  Inspection before{};
  /// The weight of the rows left out.
  Weight unseen{};
  /// On the counts that the mechanism stores, or else on these.
  Certification certification{};
  /// Among the design's people. Absent when its weights count none.
  std::optional<ExposedPeople> exposed{};
  /// With their confidential reasons.
  ReaderVerdicts readers{};
  Claim claim{};
};

/// Absent for a mechanism by itself. It points into `subject`.
std::optional<MadeRelease> release_of(const ReportSubject& subject);

/// Throws InputError when there are no counts, and for unseen values that may not be skipped. A
/// caller that made `subject.mechanism` from a Mechanism gives it, to spare certifying it again.
Review review(const ReportSubject& subject, bool skip_unseen, const Mechanism* certified = nullptr);

/// One review serves both forms.
Report report_of(const ReportSubject& subject, const Review& review, const ReportOptions& options);

}  // namespace leakbound::reporting
