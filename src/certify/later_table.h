#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/message.h"
#include "coding/recoder.h"
#include "leakbound/joint_audit.h"
#include "leakbound/mechanism.h"
#include "leakbound/mechanism_spec.h"

// Checking a mechanism on a table other than the one that it was designed on.

namespace leakbound {

// A file's confidence is a claim that no audit of a table checks. Only certifying it again does.

struct Certification {
  std::optional<Mechanism> mechanism{};
  /// Present when there is no mechanism.
  Message why_not{};
  bool on_stored_counts = false;
};

/// As Mechanism::certify, but a claim that fails is an answer, not an error. `are_stored` says that
/// `counts` are the file's own, and not a table's.
Certification try_to_certify(const Counts& counts, const MechanismSpec& spec, bool are_stored);

/// On the file's stored counts. Nothing is tried for a file without them or without a confidence.
Certification certify_confidence(const MechanismFile& file);

/// `spec` without its confidence, unless that was certified. A mere claim excuses no excess.
MechanismSpec as_certified(MechanismSpec spec, const Certification& certification);

/// Whether the confidence that a file claims was certified, and on what.
Message describe_confidence(double confidence, const Certification& certification);

/// Whether any input has more than one output.
bool draws_at_random(const MechanismSpec& spec);

/// Finds the kernel row for the uncoded cells of a table. It points into the spec.
class KernelRows {
 public:
  /// Throws InputError unless `columns` has all that the mechanism reads.
  KernelRows(const MechanismSpec& spec, const Columns& columns)
      : KernelRows(spec, columns, spec.coding) {}
  /// For cells that need another coding than the spec's, or none.
  KernelRows(const MechanismSpec& spec, const Columns& columns, const Coding& coding);

  /// Null for a value that the mechanism has never seen, or that fits none of its bins.
  [[nodiscard]] const KernelRow* find(const Cells& cells) const;
  /// Says that the mechanism has never seen these cells.
  [[nodiscard]] std::string describe_unseen(const Cells& cells) const;

 private:
  const MechanismSpec* spec_;
  std::vector<std::size_t> positions_;
  Recoder recoder_;
  std::map<Cells, const KernelRow*> rows_;
};

/// `spec` without the target or the survey weight, where `counted` lacks it.
MechanismSpec checkable_part(MechanismSpec spec, const Columns& counted);

/// A guarantee for a population covers only the secret values that the design's rows showed, beside
/// the same kept cells. This finds the rows that have any other.
class SampledSecrets {
 public:
  /// Covers every row, as a mechanism without a confidence does.
  SampledSecrets() = default;
  /// `design_counts` are coded. The rows to be tested have the columns `counted`.
  SampledSecrets(const MechanismSpec& spec, const Counts& design_counts, const Columns& counted);

  /// Nothing for a coded row that is covered. Otherwise words such as "'b' in 'region'".
  [[nodiscard]] std::optional<std::string> describe_unsampled(const Cells& coded) const;

 private:
  Columns columns_;
  std::vector<std::size_t> positions_;
  std::set<Cells> sampled_;
};

/// Moves to the unseen rows those that a release counts as unseen though the kernel has a row for
/// them: a cell fits no bin, or a population guarantee is not for their secret.
void leave_out_uncovered(Coverage& rows, const MechanismSpec& spec,
                         const Certification& certification);

/// As audit(). An excess is put down to noise only under a certified confidence, and only if the
/// design's sample showed every secret value, since no other has a bound.
Audit audit_later_table(const Counts& counts, const MechanismSpec& spec,
                        const Certification& certification);

}  // namespace leakbound
