#pragma once

#include <cstddef>
#include <optional>

#include "leakbound/design.h"
#include "leakbound/matrix.h"

// The trade-off paper's bounds on I(Y;U) when the leakage is I(S;U). The paper's X is S here. Its
// g is the optimum with hidden access, and its h the optimum with observed access. The mechanisms
// behind the lower bounds are in leakbound/representation.h.
//
// `joint` is P(S,Y) at any scale, with a row for each secret value. Rows and columns of zeros do
// not count. A lower bound is its formula's value, which is often negative. Each function throws
// InputError for a malformed matrix, or outside the range that it states.

namespace leakbound {

struct Entropies {
  double secret_bits = 0;               ///< H(S)
  double useful_bits = 0;               ///< H(Y)
  double mutual_bits = 0;               ///< I(S;Y)
  double useful_given_secret_bits = 0;  ///< H(Y|S)
  double secret_given_useful_bits = 0;  ///< H(S|Y)
};

Entropies entropies_of(const Matrix& joint);

/// Where a value is proven to lie.
struct InformationRange {
  double lower_bits = 0;
  double upper_bits = 0;

  [[nodiscard]] bool is_exact() const { return upper_bits - lower_bits <= kOptimalGap; }
};

/// g, from the solver. At zero leakage it is the perfect-privacy optimum g0.
InformationRange hidden_optimum(const Matrix& joint, double epsilon_bits = 0,
                                const DesignOptions& options = {});
/// h, from the solver. At zero leakage it is h0.
InformationRange observed_optimum(const Matrix& joint, double epsilon_bits = 0,
                                  const DesignOptions& options = {});
/// The least I(S;U|Y) over all U that are independent of S and, with S, determine Y.
InformationRange excess_functional_information(const Matrix& joint,
                                               const DesignOptions& options = {});

/// Theorem 4's bounds on h0, and Lemma 7.
struct ZeroLeakageBounds {
  double l1_bits = 0;
  double l2_bits = 0;
  double u1_bits = 0;
  /// At most `u1_bits`. It equals h0 when Y has two values.
  double u2_bits = 0;
  /// The excess functional information is at least this.
  double least_excess_bits = 0;
};

ZeroLeakageBounds zero_leakage_bounds(const Matrix& joint);

/// Lemma 9's bracket on h0, five bits wide. Absent unless its premise is proven: an excess
/// functional information of at least log2(I(S;Y) + 1) - 1.
std::optional<InformationRange> five_bit_bracket(const Matrix& joint,
                                                 const DesignOptions& options = {});

/// Theorems 1 and 2, and Lemma 5.
struct TradeoffBounds {
  /// epsilon / H(S): the share of rows whose secret is published to reach L1 and L2.
  double alpha = 0;
  double l1_bits = 0;
  double l2_bits = 0;
  /// The one lower bound that holds for g too. Where g0 is not exact, it uses the lower end.
  double l3_bits = 0;
  /// H(Y|S) + epsilon.
  double upper_bits = 0;
  /// Theorem 1's necessary condition for h > epsilon, and its sufficient one.
  bool may_exceed_epsilon = false;
  bool must_exceed_epsilon = false;
};

/// `epsilon_bits` must be zero, or below I(S;Y).
TradeoffBounds tradeoff_bounds(const Matrix& joint, double epsilon_bits,
                               const DesignOptions& options = {});

struct CommonInformation {
  /// Gács and Körner's: the entropy of the finest variable that is a function of S and also of Y.
  double bits = 0;
  /// Whether it equals I(S;Y). Then g = h = H(Y|S) + epsilon (Corollary 6).
  bool equals_mutual = false;
  /// Whether S is a function of Y, which is when L1 is tight (Theorem 2).
  bool secret_is_function = false;
};

CommonInformation common_information(const Matrix& joint);

/// Proposition 7: what Lemmas 10 and 11 keep under "weighted-l1" with observed access. Each bound
/// holds only when the cap on outputs is at least the number beside it.
struct WeightedLowerBounds {
  /// What they spend of I(S;U): epsilon^2 / 2 nats.
  double leakage_bits = 0;
  double alpha = 0;
  double l1_bits = 0;
  std::size_t l1_outputs = 0;
  double l2_bits = 0;
  std::size_t l2_outputs = 0;
};

/// `epsilon` must be zero, or have epsilon^2 / 2 below I(S;Y) in nats.
WeightedLowerBounds weighted_lower_bounds(const Matrix& joint, double epsilon);

/// Theorem 8, for a secret (S1, S2) whose first part is the more private.
struct PriorityBounds {
  /// The share of rows whose S2 is published. Past H(S2) it is 1, and the lower bounds stop rising.
  double alpha = 0;
  double l1_bits = 0;
  double l2_bits = 0;
  double l3_bits = 0;
  double upper_bits = 0;
};

/// S2 has `other_values` values, and row s1 * other_values + s2 of `joint` is the pair (s1, s2).
PriorityBounds priority_bounds(const Matrix& joint, std::size_t other_values, double epsilon_bits);

}  // namespace leakbound
