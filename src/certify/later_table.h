// Checking a mechanism on a table other than the one that it was designed on.
#pragma once

#include <set>

#include "certify/certification.h"
#include "leakbound/joint_audit.h"

namespace leakbound {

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
