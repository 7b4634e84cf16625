#pragma once

#include <array>
#include <vector>

#include "leakbound/matrix.h"

// "A Design Framework for Strongly χ²-Private Data Disclosure". Its X is S here; in its part V-B,
// Z, X and Y are S, Y and the target T. `joint` is P(S,Y) at any scale, `target` is P(T|Y) or empty
// for T = Y, and the bound is χ²(P(S|u) ‖ P(S)) <= epsilon² for every output. Bad input, or input
// outside a result's assumptions, throws InputError.
//
// These work in floating point. design() builds the same kernels as certified mechanisms.

namespace leakbound {

/// For each column of `joint`, the χ² divergence of its posterior from the prior, and their mean.
std::vector<double> chi2_divergences(const Matrix& joint);
double chi2_information(const Matrix& joint);

/// The squared singular values of P(s,y) / sqrt(P(s) P(y)), less the trivial 1, largest first.
std::vector<double> principal_inertia_components(const Matrix& joint);

/// Proposition 5: the most χ²-information about Y that an output within the bound can carry. It is
/// epsilon² over the least component while that is at most 1. `joint` may have any shape.
double chi2_information_bound(const Matrix& joint, double epsilon);

/// Theorems 1 and 2. They need P(S|Y) square and invertible.
struct Chi2Spectrum {
  /// W, or W1 W2 with a target, and its singular values, largest first.
  Matrix w;
  std::vector<double> singular_values;
  /// sqrt(P(S)), the right singular vector of the value 1, along which no output can move.
  std::vector<double> root_prior;
  /// L*, the best unit vector orthogonal to that, and its singular value. Its first non-zero entry
  /// is positive. Among tied directions it is one that allows a wide range of epsilon.
  std::vector<double> direction;
  double sigma = 0;
  /// How P(Y|u) and P(T|u) move for each unit of epsilon.
  std::vector<double> useful_shift;
  std::vector<double> target_shift;
  /// The mechanism exists exactly up to this epsilon.
  double largest_epsilon = 0;
  /// Below these, the series for I(S;U) and I(Y;U) converge (Propositions 2 and 3).
  double leakage_series_epsilon = 0;
  double utility_series_epsilon = 0;
};

Chi2Spectrum chi2_spectrum(const Matrix& joint, const Matrix& target = {});

/// Corollaries 2 and 6: ½ epsilon² sigma². It bounds the optimum on neither side.
double approximate_information_nats(const Chi2Spectrum& spectrum, double epsilon);

/// A kernel and its exact measures.
struct Chi2Mechanism {
  /// P(U|Y)
  Matrix kernel;
  std::vector<double> output_probabilities;
  /// P(S,U) and P(T,U)
  Matrix secret_joint;
  Matrix target_joint;
  /// χ²(P(S|u) ‖ P(S)), for each output.
  std::vector<double> divergences;
  /// I(T;U) and I(S;U)
  double information_nats = 0;
  double leakage_nats = 0;
};

Chi2Mechanism measure_chi2(const Matrix& joint, const Matrix& kernel, const Matrix& target = {});

/// Two equally likely outputs, with the posteriors P(Y) ± epsilon · useful_shift.
Chi2Mechanism singular_vector_mechanism(const Matrix& joint, double epsilon,
                                        const Matrix& target = {});

/// The exact optimum at any epsilon, for two useful values and a secret of any size.
Chi2Mechanism two_value_chi2_optimum(const Matrix& joint, double epsilon,
                                     const Matrix& target = {});

/// Part V-A: the adversary sees only U', and epsilon bounds that. U itself leaks more.
struct AdversaryMechanism {
  Chi2Mechanism mechanism;
  /// The inverse of P(U|U'), which the paper writes [a c; b d].
  Matrix inverse_channel;
  /// P(U'|U), which the design implies. The adversary's bound holds behind this channel.
  Matrix forward_channel;
  /// χ²(P(S|u') ‖ P(S)), for each u'.
  std::vector<double> adversary_divergences;
  /// The bound that each output of U meets: Proposition 9, corrected.
  std::array<double, 2> output_epsilons{};
  /// Corollary 4
  double approximate_information_nats = 0;
  double largest_epsilon = 0;
};

/// `reverse_channel` is P(U|U'), 2 by 2 and invertible.
AdversaryMechanism adversary_mechanism(const Matrix& joint, const Matrix& reverse_channel,
                                       double epsilon, const Matrix& target = {});

/// Example 2: the chance that row and column differ, for a square joint distribution such as
/// P(Y,U).
double error_probability(const Matrix& joint);

/// Example 2: for each column of a joint distribution such as P(S,U), the least mean squared error
/// in estimating the row, when the rows stand for 0, 1, 2 and so on.
std::vector<double> conditional_mmse(const Matrix& joint);

}  // namespace leakbound
