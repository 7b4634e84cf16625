#pragma once

#include <cstddef>

#include "methods/l1/basis_program.h"

// Each aims just inside `epsilon`, and returns no empty output. Each throws Unmet when the program
// is too large or has no solution, or when `control` stops it before it has one.

namespace leakbound::l1 {

/// For "l1". One output per basis is enough, since merging two costs nothing and keeps the bound.
Filling solve_strong(const Source& source, const L1Geometry& geometry, double epsilon,
                     Control& control);

/// For "weighted-l1": the best over every multiset of `max_outputs` bases.
Filling solve_multisets(const Source& source, const L1Geometry& geometry, double epsilon,
                        std::size_t max_outputs, Control& control);

/// That mechanism, for any source, or nothing where it does not apply. It throws no Unmet.
std::optional<Mixture> weighted_mechanism_if_any(const Source& source, double epsilon,
                                                 std::size_t max_outputs, Control& control);

}  // namespace leakbound::l1
