// How far a sum of independent, bounded terms can stray from its mean, at every sample size.
#pragma once

namespace leakbound {

/// Upper limits on the spread of such a sum.
struct SumSpread {
  double variance = 0;
  /// The furthest that one term can be from its own mean.
  double step = 0;
};

/// Whether the sum goes more than `distance` past its mean, on one given side, with a chance of at
/// most e^-of_risk.
bool is_beyond_chance(double distance, const SumSpread& spread, double of_risk);

}  // namespace leakbound
