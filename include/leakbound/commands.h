#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "leakbound/design.h"
#include "leakbound/joint_audit.h"
#include "leakbound/message.h"
#include "leakbound/release.h"
#include "leakbound/release_audit.h"
#include "leakbound/table.h"

// The commands `inspect`, `release` and `audit`, for a program. Each run() is the very code that
// the command line and Python call, so it has the same checks and gives the same result. A field
// of a request means what the option of that name does in docs/reference.md.

namespace leakbound {

/// What a command has to say when it is done.
struct Outcome {
  /// False when a bound fails, for which the command line exits with status 1.
  bool passes = true;
  /// The text that the command line prints.
  std::string summary{};
  /// The one object that it prints in place of the summary, when it is asked for JSON.
  std::string json{};
  /// Show these to the user: they are not in the summary.
  std::vector<std::string> warnings{};
  std::vector<detail::Message> warnings_as_data{};
};

struct InspectRequest {
  Table table{};
  /// A joint distribution to read in place of `table`, which then gives only its `threads`. Its
  /// rows and its columns take their names from `secret` and `useful`, which it needs.
  std::optional<std::filesystem::path> matrix{};
  Columns secret{};
  /// The columns to measure together. Without any, each column of the table is measured alone.
  Columns useful{};
  Columns keep{};
  /// The order of "alpha-lift". With `useful`, it may be infinite.
  double alpha = kDefaultAlpha;
  CodingRules coding{};
  /// Pools the values that fewer rows hold, in each column that is not secret and has no such rule.
  std::optional<std::uint64_t> pool_below{};
};

/// What one column reveals on its own.
struct SurveyedColumn {
  std::string name;
  /// So few rows share each value that the column gives their secret away by singling them out,
  /// whatever it means.
  bool identifies_rows = false;
  /// Absent when the column has too many values to count.
  std::optional<Inspection> inspection{};
};

struct InspectResult {
  /// What the useful columns reveal together, if the request named any.
  std::optional<Inspection> together{};
  /// Otherwise each column, the most revealing first and those that identify rows last.
  std::vector<SurveyedColumn> columns{};
  Outcome outcome{};
};

InspectResult run(const InspectRequest& request);

namespace detail {

struct TaskInternals {
  /// What the files of `after` hold, once they have been read.
  std::vector<MechanismFile> earlier{};
};

}  // namespace detail

/// A mechanism that is yet to be designed.
struct DesignTask {
  Problem problem{};
  /// Finds the least epsilon that reaches this goal, as least_epsilon() does. The problem must then
  /// have no epsilon of its own.
  std::optional<double> goal{};
  /// A table of from, to and cost, which takes the place of the problem's loss.
  std::optional<std::filesystem::path> costs{};
  DesignOptions search{};
  /// The mechanism files of earlier releases, which are added to those of the problem.
  std::vector<std::filesystem::path> after{};
  detail::TaskInternals internal{};
};

/// The HTML reports to write beside a mechanism or a release.
struct ReportFiles {
  std::optional<std::filesystem::path> report{};
  std::optional<std::filesystem::path> public_report{};
  std::optional<std::size_t> curve_points{};
};

namespace detail {

struct ReleaseInternals {
  /// For a Parquet folder, which only the Python package can write.
  Columns partition_by{};
};

}  // namespace detail

struct ReleaseRequest {
  Table table{};
  /// The mechanism to design, or its file, or the mechanism itself.
  std::variant<DesignTask, std::filesystem::path, Mechanism> mechanism{};
  std::filesystem::path output{};
  ReleaseOptions options{};
  /// A keyed release refuses to replace another mechanism here, since that would draw everyone
  /// again despite the key.
  std::optional<std::filesystem::path> save_mechanism{};
  std::optional<std::filesystem::path> codebook{};
  ReportFiles reports{};
  detail::ReleaseInternals internal{};
};

struct ReleaseResult {
  Release release;
  Mechanism mechanism;
  /// Absent unless the mechanism was designed by this run.
  std::optional<Design> design{};
  Outcome outcome{};
};

/// Writes the release and every other file that the request names. They appear together, or the
/// old files are left as they were. Throws as release() does.
ReleaseResult run(const ReleaseRequest& request);

struct AuditRequest {
  Table table{};
  /// A joint distribution to read in place of `table`, under the names of the first mechanism.
  std::optional<std::filesystem::path> matrix{};
  /// The files to check, each alone and all together. With `released`, the one that made it.
  std::vector<std::filesystem::path> mechanisms{};
  /// By default, the secret of the mechanisms.
  Columns secret{};
  /// A bound on the mechanisms together, or on the released file. The criterion is by default that
  /// of the first mechanism, or "lift".
  std::optional<double> epsilon{};
  std::optional<std::string> criterion{};
  std::optional<double> alpha{};
  bool skip_unseen = false;

  /// A file made by any tool, with a row for each row of `table`. The rest are only for such a
  /// file, and are as in a ReleaseCheck.
  std::optional<Table> released{};
  Columns columns{};
  Columns keep{};
  std::optional<double> confidence{};
  bool strict = false;
  /// How to code the secret. A mechanism has its own coding, which takes the place of this.
  CodingRules coding{};
};

struct AuditResult {
  /// One for each mechanism, unless a released file was audited.
  std::vector<Audit> mechanisms{};
  /// For several mechanisms, or for another secret or bound than their own.
  std::optional<JointAudit> joint{};
  std::optional<ReleaseAudit> released{};
  /// Its `passes` is the verdict. It allows for sampling noise only where the bound does.
  Outcome outcome{};
};

/// A bound that fails is reported, not thrown.
AuditResult run(const AuditRequest& request);

}  // namespace leakbound
