// What is claimed, in words. Both forms of the report say it alike.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "leakbound/counts.h"
#include "leakbound/criterion.h"
#include "model/columns.h"
#include "present/html/markup.h"
#include "present/summary/readers.h"

namespace leakbound::reporting {

enum class Verdict {
  kHolds,
  /// The table exceeds a bound for its population, by no more than a sample can.
  kWithinNoise,
  kFails,
  /// The bound holds on the table, but the confidence that it claims cannot be certified.
  kUncertified,
  /// A table without the secret was released. The bound holds on the design's counts.
  kUnchecked,
};

/// The steward's choices and a few answers of yes or no. It holds nothing else of the table, and it
/// is all that the public form is made from.
struct Claim {
  Verdict verdict = Verdict::kFails;
  Columns secret{};
  Columns useful{};
  Columns keep{};
  Columns target{};
  Columns priority{};
  Criterion criterion{};
  /// The t-closeness or beta-likeness that was asked for, which `criterion` equals.
  std::optional<Criterion> policy{};
  std::string method{};
  bool is_learned = false;
  bool reads_secret = false;
  bool releases_values = false;
  std::optional<double> confidence{};
  bool is_confidence_certified = false;
  /// Only when the bound was checked with it.
  std::optional<std::string> survey_weight{};
  /// The mechanism claims the bound with weights that the table lacks.
  bool weights_unchecked = false;
  std::vector<std::string> coded_secret_limits{};
  /// No table was given, so the check was on the counts in the mechanism.
  bool on_stored_counts = false;
  bool has_unseen_rows = false;
  /// Present for a release.
  std::optional<bool> shuffled{};
  std::optional<DrawMethod> draw{};
  std::optional<std::string> date{};
  /// For a grouped release, the fewest rows that a group was allowed.
  std::optional<std::uint64_t> group_size{};
  std::optional<std::string> published_id{};
  Columns released_columns{};
  bool codes_useful_columns = false;
  /// Only where it is safe to publish that.
  bool equals_table_without_secret = false;
  /// The confidence was certified with survey weights.
  bool assumes_largest_weight = false;
  /// Without the reasons that are confidential.
  ReaderVerdicts readers{};
  /// Known to the reader, though not published here.
  Columns given{};
  bool is_separate = false;
  std::size_t earlier_releases = 0;

  /// The columns beyond which the bound holds.
  [[nodiscard]] Columns known() const { return union_of({keep, given}); }
};

bool passes(Verdict verdict);

/// "The bound holds on this table."
std::string headline(const Claim& claim);

/// What the criterion says, as one sentence that is true when the bound holds.
std::string promise(const Claim& claim);

/// The headline and the promise, then `cautions`. It is green only without any. `excess` says by
/// how much a bound fails, and `example` what it comes to here. Either may be empty.
markup::Markup verdict_panel(const Claim& claim, const std::string& excess,
                             const std::string& example, const std::vector<std::string>& cautions);

/// For each reader, whether the bound is proven, measured or not given.
markup::Markup readers_section(const ReaderVerdicts& readers);

/// Who else the bound does and does not protect against.
markup::Markup protection_section(const Claim& claim);

struct ChanceRange {
  double lowest = 0;
  double highest = 1;
};

/// Where the bound lets one output take a chance of `prior`. Absent when it limits only averages,
/// or when no range has been worked out for the criterion.
std::optional<ChanceRange> allowed_range(const Criterion& criterion, double prior);

}  // namespace leakbound::reporting
