// Decides, for each of four readers, whether the bound is proven, only measured, or not given.
//
// A certificate is about one released row, and real readers see more. Every summary, result and
// report takes its answer from here. docs/guarantee.md gives the rules and their reasons.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/message.h"
#include "coding/exposed_people.h"
#include "leakbound/audit.h"
#include "leakbound/release.h"

namespace leakbound {

enum class Assurance { kProven, kMeasured, kNotGiven };

/// "proven", "measured" and "not given", in the order of Assurance.
inline constexpr std::array<std::string_view, 3> kAssuranceNames = {"proven", "measured",
                                                                    "not given"};

/// What the bound is worth against one reader.
struct ReaderVerdict {
  /// Such as "File", and "a reader of the whole file".
  std::string_view name{};
  std::string_view who{};
  Assurance bound = Assurance::kNotGiven;
  /// A clause: how far a proof reaches, or why there is none.
  Message reason{};
};

struct ReaderVerdicts {
  ReaderVerdict row{};
  ReaderVerdict file{};
  ReaderVerdict informed{};
  ReaderVerdict repeated{};

  [[nodiscard]] std::array<const ReaderVerdict*, 4> all() const {
    return {&row, &file, &informed, &repeated};
  }
};

/// How the check of a bound on a table came out.
enum class BoundCheck {
  kHolds,
  /// The table exceeds a bound for its population, by no more than a sample can.
  kWithinNoise,
  kFails,
  /// The table lacks the secret, or has no row that the mechanism covers.
  kImpossible,
  /// The leakage was measured, and nothing was certified.
  kOnlyMeasured,
};

BoundCheck check_of(const Audit& audit);

/// A release, and how it was made. Both must outlive it.
struct MadeRelease {
  const Release& result;
  const ReleaseOptions& options;
  /// A table of counts is released in the mechanism's order, which is as good as a shuffle.
  bool is_counts = false;

  [[nodiscard]] bool hides_order() const { return options.shuffle || is_counts; }
  /// A confidence assumes one independent row for each person, which no trees have seen.
  [[nodiscard]] bool voids_confidence() const {
    return result.repeated_id_rows > 0 || result.internal.is_outside_population;
  }
  /// Whether the file is what dropping the other columns and shuffling the rows would have given.
  [[nodiscard]] bool equals_table_without_secret(const MechanismSpec& spec) const;
};

/// All that the verdicts depend on.
struct Evidence {
  BoundCheck check = BoundCheck::kFails;
  Columns keep{};
  /// Known to the reader, though not published here.
  Columns given{};
  bool is_separate = false;
  /// How many earlier releases the bound covers.
  std::size_t earlier = 0;
  /// The criterion limits only an average over the outputs.
  bool is_average = false;
  /// Only one that is certified, and whose assumptions are not known to fail.
  std::optional<double> confidence{};
  /// The check was on the counts that the mechanism was designed on, and on no table in hand.
  bool on_design_counts = false;
  /// Those counts are then of the held-out rows, and the confidence is for new rows alone.
  bool is_learned = false;
  bool has_unseen_rows = false;
  bool exposes_too_many = false;
  /// Absent for a mechanism by itself.
  std::optional<MadeRelease> release{};
  /// The release permutes within groups. They are repeatable unless their search was stopped.
  bool is_grouped = false;
  bool has_repeatable_groups = false;
  /// The groups of a file that any tool released were measured.
  bool is_file_audit = false;
  /// For several mechanisms: the check of their outputs together.
  std::optional<BoundCheck> together{};
};

/// For one mechanism. A confidence in `spec` is taken as certified.
Evidence evidence_of(const MechanismSpec& spec, BoundCheck check,
                     const std::optional<ExposedPeople>& exposed);

/// For a release with that mechanism.
Evidence evidence_of(const MechanismSpec& spec, const MadeRelease& release,
                     const std::optional<ExposedPeople>& exposed);

/// `is_public` withholds each reason that says something of the people in the table. The verdicts
/// themselves are the same.
ReaderVerdicts judge_readers(const Evidence& evidence, bool is_public = false);

/// The verdict in one line, such as "proven for a reader of one row, on this table".
Message describe_verdict(const ReaderVerdict& verdict);

}  // namespace leakbound
