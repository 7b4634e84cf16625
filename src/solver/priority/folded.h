#pragma once

#include "solver/core/pricer.h"
#include "solver/priority/parts.h"

namespace leakbound {

/// The duals of a master that has the priority's row.
struct PriorityPrices {
  Prices plain;
  double imbalance = 0;
};

double reduced_cost(const PrioritySource& source, const Region& region,
                    const PriorityPrices& prices, const Sparse& posterior);

/// The pricing problem of a priority, as that of a plain bound on mutual information, so that the
/// same searches and proofs serve both. At prices λ, β and γ, a posterior q has the reduced cost
///
///     H(T|q) - λ·q + β D(S|q) + γ D(S1|q) - γ D(S2|q)
///
/// The convex terms are the divergence of one secret: S or S1, chosen by a coin at odds of β to γ.
/// The last term is γ H(S2|q) plus a linear one, so the concave terms are the entropy of one
/// target: T or S2, at odds of 1 to γ.
struct Folded {
  Source source;
  Region region;
  Prices prices;
  /// Reduced costs here are the true ones times this.
  double scale = 1;
};

Folded fold(const PrioritySource& source, const Region& region, const PriorityPrices& prices);

}  // namespace leakbound
