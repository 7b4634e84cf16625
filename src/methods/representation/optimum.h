#pragma once

#include "leakbound/tradeoff.h"
#include "methods/representation/joint.h"
#include "model/numbered_counts.h"
#include "solver/core/control.h"
#include "solver/master/column_generation.h"

namespace leakbound::representation {

/// Whether the solver takes this source, and has a first answer within seconds.
bool is_quick_to_solve(const Joint& joint);

/// The solver's answer on source_of(joint, access), for I(S;U) <= epsilon. S and Y must be
/// dependent. Throws InputError past the solver's limits.
Solution solve_joint(const Joint& joint, Access access, double epsilon_bits, Control& control);

/// g or h: between the best mechanism found and the least upper bound, the paper's included.
InformationRange optimum_of(const Joint& joint, Access access, double epsilon_bits,
                            Control& control);

/// g0 or h0, as far as is known without the solver.
InformationRange unsolved_optimum(const Joint& joint, Access access);

/// The excess functional information, which is H(Y|S) - h0.
InformationRange excess_from(const Joint& joint, const InformationRange& h0);

}  // namespace leakbound::representation

namespace leakbound {

/// Brings a search that was not proven optimal up to what the representations give, and at zero
/// leakage its bound down to U2. It does so only with observed access, no target and no cap on
/// outputs.
void improve_by_representation(const Counts& counts, const Problem& problem,
                               const NumberedCounts& numbered, const Regions& regions,
                               Solution& solution, Control& control);

}  // namespace leakbound
