#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/design.h"
#include "leakbound/mechanism.h"
#include "leakbound/message.h"
#include "leakbound/release.h"
#include "leakbound/table.h"

namespace leakbound {

struct ReportOptions {
  /// The form that can be published. It has no count, value, path or checksum.
  bool is_public = false;
  /// The points on the curve; 0 for no curve. By default there are fewer for a large problem.
  std::optional<std::size_t> curve_points{};
  /// Leave out the rows with values that the mechanism has never seen, and say so.
  bool skip_unseen = false;
  /// For the curve, which its time limit bounds as a whole.
  DesignOptions search{};
};

namespace detail {

/// What ties a report to the release that was made with it.
struct ReleaseRecord {
  /// In UTC, as "2024-01-31".
  std::string date{};
  /// The name of the released file and its SHA-256. Both are empty unless it is one file.
  std::string file{};
  std::string sha256{};
};

struct ReportInternals {
  std::optional<ReleaseRecord> record{};
  /// The mechanism is about to be saved at its path, so what is there now is not read.
  bool mechanism_is_new = false;
};

}  // namespace detail

/// What a report is about. Only the mechanism is needed; the report says what the rest can add.
struct ReportSubject {
  MechanismFile mechanism;
  /// The table to check it on, not yet coded. By default, the counts that the mechanism stores.
  std::optional<Counts> counts{};

  /// The files, for their checksums and for the command that checks the report. `table` is how
  /// `counts` were read, or `matrix_path` where from.
  std::optional<Table> table{};
  std::optional<std::filesystem::path> matrix_path{};
  std::optional<std::filesystem::path> mechanism_path{};

  /// What a mechanism file does not record: the whole problem, and how near its optimum it is.
  std::optional<Problem> problem{};
  std::optional<Design> design{};

  /// The release that the mechanism made of that table. Its key is never shown.
  std::optional<Release> release{};
  ReleaseOptions release_options{};

  detail::ReportInternals internal{};
};

/// One HTML file that needs no script and no network.
struct Report {
  std::string html;
  bool is_public = false;
  /// The page's headline.
  std::string verdict;
  /// False when the page says that the bound fails, or that its confidence is not certified.
  bool passes = false;
  /// The sentences under the headline that qualify it, and may void it. The public form has some
  /// whenever the full form has, but none that is confidential.
  std::vector<std::string> cautions{};
  std::vector<detail::Message> cautions_as_data{};

  /// Only its owner may read the full form. A failure leaves any old file whole. Throws InputError
  /// for a name such as "r.pdf".
  void save(const std::filesystem::path& path) const;
};

/// Throws InputError for options that make no sense on any table.
void validate(const ReportOptions& options);

/// A bound that fails is reported, not thrown. The same inputs give the same bytes.
Report report(const ReportSubject& subject, const ReportOptions& options = {});

/// As `leakbound report TABLE --mechanism FILE`.
Report report(const Table& table, const std::filesystem::path& mechanism,
              const ReportOptions& options = {});

}  // namespace leakbound
