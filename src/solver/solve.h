#pragma once

#include "solver/column_generation.h"
#include "solver/partners.h"

namespace leakbound {

/// The most distinct posteriors times secret values, which is the size of the solver's matrix.
inline constexpr std::size_t kMostPosteriorEntries = 20'000'000;

enum class Goal {
  kOptimum,
  kStart,  ///< A good mixture for another search to begin from, at less work and with no proof.
};

/// Finds the mixture of least H(T|U) within a per-output or mean region, and a bound on that
/// optimum. Throws InputError past the limit above.
Solution solve(const Source& source, const Regions& regions, const CellCodes& cells,
               Control& control, Goal goal = Goal::kOptimum);

}  // namespace leakbound
