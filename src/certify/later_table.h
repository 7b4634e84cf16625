// Checking a mechanism on a table other than the one that it was designed on.
#pragma once

#include <set>

#include "certify/certification.h"
#include "leakbound/joint_audit.h"

namespace leakbound {

/// `spec` without the target or the survey weight, where `counted` lacks it.
MechanismSpec checkable_part(MechanismSpec spec, const Columns& counted);

/// The tuples of kept cells, then secret ones, that a population guarantee is for: those that the
/// design's coded counts showed.
std::set<Cells> sampled_secrets(const MechanismSpec& spec, const Counts& design_counts);

/// Moves to the unseen rows those that a release counts as unseen though the kernel has a row for
/// them: a cell fits no bin, or a population guarantee is not for their secret.
void leave_out_uncovered(Coverage& rows, const MechanismSpec& spec,
                         const Certification& certification);

/// As audit(). An excess is put down to noise only under a certified confidence, and only if the
/// design's sample showed every secret value, since no other has a bound.
Audit audit_later_table(const Counts& counts, const MechanismSpec& spec,
                        const Certification& certification);

}  // namespace leakbound
