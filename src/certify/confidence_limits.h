#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "model/criterion_traits.h"

namespace leakbound::certify {

/// Chances are whole numbers, of which this one is certainty, so that sums and products are exact.
inline constexpr std::uint64_t kCertain = std::uint64_t{1} << 62U;

struct Limits {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
};

/// These round outward, and cut off at certainty.
Limits product(Limits a, Limits b);
Limits quotient(Limits part, Limits whole);

/// What independent draws from one distribution on [0, 1] added up to.
struct Draws {
  std::uint64_t number = 0;
  long double sum = 0;
  /// Whether every draw had to be 0 or 1, which allows tighter limits.
  bool is_binary = true;
  /// The sum of their squares. Draws that vary little then get tighter limits too.
  std::optional<long double> squares{};
};

/// Limits on the draws' true mean. Each is wrong with probability at most `risk`.
Limits mean_limits(const Draws& draws, double risk);

/// The same, but each is wrong with probability at most `risk` times the true mean. So any number
/// of means that sum to at most 1 can share one risk, without anyone knowing how many there are.
Limits share_limits(const Draws& draws, double risk);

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
