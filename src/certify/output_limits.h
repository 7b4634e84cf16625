#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <vector>

#include "certify/mean_limits.h"
#include "model/criterion_traits.h"

namespace leakbound::certify {

/// Limits on P(u|s) for one output and one secret value, in a unit that all the values share.
struct Likelihood {
  mpz_class low;
  mpz_class high;
};

/// Decides a criterion, exactly, for an output whose chances are known only within limits.
class OutputJudge {
 public:
  /// `prior` has limits on each P(s), between which a distribution lies. Throws Error for a
  /// criterion that it cannot decide.
  OutputJudge(const Criterion& criterion, std::vector<Limits> prior);

  /// True only if the criterion holds whatever the chances are, within their limits.
  [[nodiscard]] bool must_hold(const std::vector<Likelihood>& output) const;
  /// False only if it fails whatever they are.
  [[nodiscard]] bool may_hold(const std::vector<Likelihood>& output) const;

 private:
  enum class Case { kWorst, kBest };

  [[nodiscard]] bool holds(const std::vector<Likelihood>& output, Case which) const;
  [[nodiscard]] bool ratios_hold(const std::vector<Likelihood>& output, Case which) const;
  /// The greatest or least of sign * (P(u|s) - factor * P(u)).
  [[nodiscard]] mpq_class excess(const std::vector<Likelihood>& output, std::size_t s, int sign,
                                 const mpq_class& factor, Case which) const;
  /// The greatest or least mean of `values` under the prior.
  [[nodiscard]] mpq_class mean(const std::vector<mpq_class>& values, Case which) const;

  CriterionId id_;
  /// The lifts, or their ratios, are to lie between these. For "l1" they are 1 - ε and 1 + ε.
  mpq_class floor_;
  mpq_class ceiling_;
  std::vector<Limits> prior_;
};

}  // namespace leakbound::certify
