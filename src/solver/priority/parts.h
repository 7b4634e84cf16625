#pragma once

#include <cstdint>
#include <vector>

#include "model/source.h"
#include "solver/core/pricer.h"

namespace leakbound {

/// For each secret value, the numbers of its more private part S1 and of the rest, S2.
struct SecretParts {
  std::vector<std::uint32_t> first_of;
  std::vector<std::uint32_t> second_of;
};

/// A source whose secret has two parts.
struct PrioritySource {
  PrioritySource(const Source& source, SecretParts secret_parts);

  /// D(P(S1|u) || P(S1)) - D(P(S2|u) || P(S2)), in nats. A priority holds when its mean over the
  /// outputs is not positive.
  [[nodiscard]] double imbalance(const Sparse& output) const;
  /// I(U;S1) - I(U;S2)
  [[nodiscard]] double imbalance(const Mixture& mixture) const;
  /// I(S1;S2)
  [[nodiscard]] double shared_information() const;
  /// Whether S2 is a function of S1. No output can then say less about S1 than about S2, so the
  /// priority makes each one say exactly as much.
  [[nodiscard]] bool is_nested() const { return first.secrets() == whole.secrets(); }
  /// The source with a made-up secret, which an output is independent of exactly when it says
  /// nothing about S1 that does not follow from what it says about S2.
  [[nodiscard]] Source first_given_second() const;

  const Source& whole;
  SecretParts parts;
  /// The same inputs, with one part as the secret.
  Source first;
  Source second;
};

/// I(S;U), in nats.
double leakage_of(const Source& source, const Mixture& mixture);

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
