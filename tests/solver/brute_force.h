#pragma once

#include "leakbound/counts.h"
#include "leakbound/problem.h"

// These work from the definitions, and use none of the library's solver code. The table's columns
// are s, y and t.

namespace leakbound {

/// The optimum in bits for lift, max-lift, l1 or ldp, by listing every vertex of the allowed set.
double optimum_by_listing(const Counts& counts, const Problem& problem);

/// What chi2, alpha-lift or mi can reach with posteriors whose entries are multiples of 1 / steps.
double best_on_grid(const Counts& counts, const Problem& problem, int steps);

}  // namespace leakbound
