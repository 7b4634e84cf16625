#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "leakbound/design.h"
#include "leakbound/matrix.h"

// The trade-off paper's functional representations, in floating point and for study. To get one as
// a certified Mechanism, call design() with the method "frl", "sfrl", "efrl" or "esfrl".
//
// `joint` is P(S,Y) at any scale, with a row for each secret value. Each function throws
// InputError for a malformed matrix, or outside the range that it states.

namespace leakbound {

/// A variable U that, together with S, determines Y. It names a function from S to Y, drawn
/// independently of S, and a coin may make it say more.
struct Representation {
  /// functions[u][s] is the useful value that u gives s. It is 0 for an s of no mass.
  std::vector<std::vector<std::uint32_t>> functions;
  /// The chance of each function.
  std::vector<double> weights;
  /// The chance that U also shows shown[s], which stands for the secret or for a part of it.
  double secret_share = 0;
  std::vector<std::uint32_t> shown{};
  /// The chance that U is Y itself, in place of all that.
  double useful_share = 0;
};

/// Lemma 1, by cutting the unit interval at the cumulative sums of each P(Y|s). What it keeps
/// depends on the order of the columns.
Representation interval_representation(const Matrix& joint);
/// Lemma 1, by peeling off functions that give as many secrets as they can the same value.
Representation peeled_representation(const Matrix& joint);
/// Lemma 2, checked against that lemma's bounds. It keeps h0 wherever the solver finds h0.
Representation strong_representation(const Matrix& joint, const DesignOptions& options = {});

// Each of these spends a leakage I(S;U) of `epsilon_bits` on a `base` that leaks nothing.

/// Lemmas 3 and 4: publishes S outright in a share epsilon / H(S) of the rows. `epsilon_bits` must
/// be zero, or below I(S;Y).
Representation extended(const Matrix& joint, Representation base, double epsilon_bits);
/// Theorem 8: publishes S2 in a share epsilon / H(S2), or in all rows if that is above 1. Row
/// s1 * other_values + s2 of `joint` is the pair (s1, s2).
Representation extended_with_priority(const Matrix& joint, std::size_t other_values,
                                      Representation base, double epsilon_bits);
/// Not in the paper: publishes Y in a share epsilon / I(S;Y), which never keeps less than
/// extended(). The range is the same.
Representation time_shared(const Matrix& joint, Representation base, double epsilon_bits);

struct RepresentationMeasures {
  std::size_t outputs = 0;
  double information_bits = 0;  ///< I(Y;U)
  double leakage_bits = 0;      ///< I(S;U)
  double excess_bits = 0;       ///< I(S;U|Y)
  double entropy_bits = 0;      ///< H(U)
  /// The largest leakage of any output, as "l1" and as "weighted-l1" measure it.
  double l1 = 0;
  double weighted_l1 = 0;
};

/// Throws InputError unless `representation` is one of `joint`, to within 1e-9.
RepresentationMeasures measure_representation(const Matrix& joint,
                                              const Representation& representation);

/// What the lemmas promise of U.
struct RepresentationBounds {
  /// The most outputs, by Lemmas 1 to 4. Lemmas 10 and 11 have those of Lemmas 3 and 4.
  std::size_t frl_outputs = 0;
  std::size_t sfrl_outputs = 0;
  std::size_t efrl_outputs = 0;
  std::size_t esfrl_outputs = 0;
  /// The most I(S;U|Y), by Lemma 2, by Remark 7 and by Lemma 4.
  double sfrl_excess_bits = 0;
  double refined_excess_bits = 0;
  double esfrl_excess_bits = 0;
  /// The range of H(U) after extended(), by Lemmas 15 and 16.
  double most_entropy_bits = 0;
  double least_entropy_bits = 0;
};

/// `epsilon_bits` must be zero, or below I(S;Y).
RepresentationBounds representation_bounds(const Matrix& joint, double epsilon_bits = 0);

}  // namespace leakbound
