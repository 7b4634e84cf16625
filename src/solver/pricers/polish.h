#pragma once

#include <optional>

#include "solver/core/pricer.h"

namespace leakbound {

struct Polished {
  Candidate candidate;
  /// What a unit of divergence costs there: the constraint's multiplier, or the price of leakage.
  double multiplier = 0;
};

/// Descends to a local minimum of the reduced cost among posteriors on the inputs of `start`, for
/// a smooth divergence. `start` may lie outside the region. Returns nothing when no allowed
/// posterior is found. Adds the work done to `work`.
std::optional<Polished> polish(const Source& source, const Regions& regions, const Prices& prices,
                               Sparse start, double& work);

}  // namespace leakbound
