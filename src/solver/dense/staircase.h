#pragma once

#include "solver/master/column_generation.h"

namespace leakbound {

/// Whether this is textbook local differential privacy: the region is a ratio, and the input, the
/// target and the secret all determine each other. It is false for up to 8 values, where the
/// general search and its proof are quick.
bool is_staircase(const Source& source, const Regions& regions);

/// Each extreme posterior of such a problem has two levels: it favours some set of values by the
/// whole ratio. Up to 20 values this prices every set, which finds the optimum and proves it. With
/// more it is a local search with no bound of its own, since simple_bound() is then very close.
Solution solve_staircase(const Source& source, const Regions& regions, const Mixture& start,
                         Budget& budget);

}  // namespace leakbound
