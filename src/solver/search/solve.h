#pragma once

#include <optional>
#include <vector>

#include "solver/master/column_generation.h"
#include "solver/search/pooling.h"

namespace leakbound {

/// The most distinct posteriors times secret values, which is the size of the solver's matrix.
inline constexpr std::size_t kMostPosteriorEntries = 20'000'000;

enum class Goal {
  kOptimum,
  kStart,  ///< A good mixture for another search to begin from, at less work and with no proof.
};

/// The share of the usual work for a search that goes on from one that ended without a proof.
inline constexpr double kResumedShare = 0.1;

/// What solve() leaves for its next call, on the same source at a bound that is no tighter.
struct SolverTrail {
  std::optional<Pooling> pooling;
  /// One for each block, or one for the whole source.
  std::vector<Footing> footings;
  /// Whether the last call closed its gap, or there was none.
  bool is_proven = true;
  /// The share of the usual work that the next search may do.
  double search_share = 1;
  /// The same for a proof by branching, which gains nothing from the last one and would be most of
  /// the cost. It does not apply to a small source for as long as its gaps close.
  double proof_share = 1;
};

/// Finds the mixture of least H(T|U) within a per-output or mean region, and a bound on that
/// optimum. Throws InputError past the limit above.
Solution solve(const Source& source, const Regions& regions, const CellCodes& cells,
               Control& control, Goal goal = Goal::kOptimum, SolverTrail* trail = nullptr);

}  // namespace leakbound
