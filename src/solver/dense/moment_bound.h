#pragma once

#include "model/source.h"
#include "solver/core/control.h"
#include "solver/regions/region.h"

namespace leakbound {

/// About the work of one step of moment_bound().
double moment_step_work(const Source& source);

/// A lower bound on H(X|U), in nats, for a polytope region and a source without a target.
///
/// Draw two inputs independently from the posterior of one output, and let M be their joint
/// distribution. By Jensen's inequality, H(X|U) >= -sum of P(x) ln(M(x, x) / P(x)). With D as in
/// lift_set.h, the M of every allowed mechanism meets these constraints:
///
///     M is symmetric and positive semidefinite, has no negative entry, and its rows add up to P(x)
///     column x of D M, divided by P(x), is a mean of allowed deviations, and so is allowed itself
///     D M D' is within its MomentLimits
///
/// Minimising over all such M is a convex problem. This works on it until the budget ends or the
/// bound stops rising. Only the multipliers are used, and moment_proof.h checks them afresh, so an
/// inexact solution weakens the bound but cannot falsify it.
double moment_bound(const Source& source, const Region& stated, Budget& budget);

}  // namespace leakbound
