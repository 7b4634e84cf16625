#pragma once

#include "leakbound/tradeoff.h"
#include "support/paper_values.h"

namespace leakbound {

/// Checks the entropies and the closed-form bounds, which every source of the reference has.
inline void check_closed_forms(PaperCase& reference, const Matrix& joint, double epsilon_bits) {
  const Entropies entropies = entropies_of(joint);
  reference.check("H_X", entropies.secret_bits);
  reference.check("H_Y", entropies.useful_bits);
  reference.check("H_Y_given_X", entropies.useful_given_secret_bits);
  reference.check("H_X_given_Y", entropies.secret_given_useful_bits);
  reference.check("I_XY", entropies.mutual_bits);
  reference.check("psi_lower_bound_lemma7", zero_leakage_bounds(joint).least_excess_bits);
  reference.check("U2_0", zero_leakage_bounds(joint).u2_bits);
  const TradeoffBounds bounds = tradeoff_bounds(joint, epsilon_bits);
  reference.check("L1", bounds.l1_bits);
  reference.check("L2", bounds.l2_bits);
  reference.check("L3", bounds.l3_bits);
  reference.check("upper_lemma5", bounds.upper_bits);
  reference.check("alpha", bounds.alpha);
}

}  // namespace leakbound
