#include "certify/confidence_limits.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "base/real.h"
#include "base/uint128.h"
#include "certify/information.h"
#include "leakbound/error.h"

namespace leakbound::certify {
namespace {

// A mean p is ruled out when a sum as extreme as the one seen has less than the allowed chance. For
// n draws that sum to c, that chance is at most exp(-n KL(c/n || p)), by Hoeffding's first theorem.
// For draws of 0 or 1 it is also at most the binomial's term at c, continued as a geometric series.

// Hundreds of times what the few operations below can lose, each relative to its size.
constexpr long double kRoundingAllowance = 1024 * std::numeric_limits<long double>::epsilon();
// The same for a sum of fractions, which reaches this file through doubles.
constexpr long double kSumAllowance = 1e-14L;
// In nats: for the logarithms of moderate size, and for the risk's own rounding.
constexpr long double kFixedAllowance = 1e-9L;

std::uint64_t rounded_up(Uint128 dividend, std::uint64_t divisor) {
  return static_cast<std::uint64_t>((dividend + divisor - 1) / divisor);
}

/// No less than the logarithm of the chance of at least `hits`, where each of hits + misses draws
/// has mean `p`, which is at most their share. `q` is 1 - p.
long double log_tail(long double hits, long double misses, long double p, long double q,
                     bool is_binary) {
  const long double n = hits + misses;
  const long double of_hits = hits * std::log(hits / (n * p));
  const long double of_misses = misses > 0 ? misses * std::log(misses / (n * q)) : 0;
  long double bound =
      kRoundingAllowance * (n + std::abs(of_hits) + std::abs(of_misses)) - of_hits - of_misses;
  if (is_binary && misses > 0) {
    // Each later term is at most this times the one before.
    const long double decay = misses * p / ((hits + 1) * q) + kRoundingAllowance;
    // Stirling's formula, which overstates a binomial coefficient.
    const long double term = std::sqrt(n / (2 * std::numbers::pi_v<long double> * hits * misses));
    bound += term < 1 - decay ? std::log(term / (1 - decay)) : 0;
  }
  return bound + kFixedAllowance;
}

/// The point nearest to `inside` that is found to be ruled out, or `outside` when there is none.
template <typename Test>
std::uint64_t bisect(std::uint64_t inside, std::uint64_t outside, const Test& is_ruled_out) {
  while (std::max(inside, outside) - std::min(inside, outside) > 1) {
    const std::uint64_t middle = (inside + outside) / 2;
    (is_ruled_out(middle) ? outside : inside) = middle;
  }
  return outside;
}

Limits tail_limits(const Draws& draws, double risk, bool is_proportional) {
  if (draws.number == 0 || !(risk > 0)) {
    return {0, kCertain};
  }
  const auto n = static_cast<long double>(draws.number);
  const auto chance = [](std::uint64_t units) {
    return static_cast<long double>(units) / kCertain;
  };
  const auto log_risk = [&](std::uint64_t p) {
    return std::log(risk * (is_proportional ? chance(p) : 1));
  };
  const long double slack = draws.is_binary ? 0 : kSumAllowance * draws.sum;
  const long double least = std::min(draws.sum - slack, n);
  const long double most = std::min(draws.sum + slack, n);
  // Up to (sum - 1) / n the tail grows faster than p, so whatever is below a point that is ruled
  // out is ruled out too.
  const long double start = std::max(least - (is_proportional ? 1 : 0), 0.0L) / n;
  return {bisect(static_cast<std::uint64_t>(start * kCertain), 0,
                 [&](std::uint64_t p) {
                   return log_tail(least, n - least, chance(p), chance(kCertain - p),
                                   draws.is_binary) < log_risk(p);
                 }),
          bisect(static_cast<std::uint64_t>(std::ceil(most / n * kCertain)), kCertain,
                 [&](std::uint64_t p) {
                   return log_tail(n - most, most, chance(kCertain - p), chance(p),
                                   draws.is_binary) < log_risk(p);
                 })};
}

// For 0 < b < 1 and z >= -1, exp(b z - psi z^2) <= 1 + b z, where psi = -ln(1 - b) - b. With z a
// draw's distance from the true mean, in either direction, the product over the draws has a mean of
// at most 1. So it passes 1 / risk with at most that risk. The rates b = 2^-j share the risk.
Limits limits(const Draws& draws, double risk, bool is_proportional) {
  constexpr double kRiskOfTails = 0.3;
  constexpr long double kWider = 1 + 1e-7L;
  if (!draws.squares) {
    return tail_limits(draws, risk, is_proportional);
  }
  const Limits wide = tail_limits(draws, kRiskOfTails * risk, is_proportional);
  // Unless those limits have already failed, the true mean is within them.
  const long double left = (1 - kRiskOfTails) * risk *
                           (is_proportional ? static_cast<long double>(wide.low) / kCertain : 1);
  if (draws.number == 0 || !(left > 0)) {
    return wide;
  }
  const auto n = static_cast<long double>(draws.number);
  const long double mean = std::min(draws.sum / n, 1.0L);
  const long double furthest = std::max(mean - static_cast<long double>(wide.low) / kCertain,
                                        static_cast<long double>(wide.high) / kCertain - mean);
  const long double spread = kWider * *draws.squares - n * mean * mean + n * furthest * furthest;
  long double distance = 1;
  for (int j = 1; j <= 30; ++j) {
    const long double rate = std::ldexp(1.0L, -j);
    const long double psi = -std::log1p(-rate) - rate;
    distance = std::min(distance, (std::log(j * (j + 1) / left) + psi * spread) / (rate * n));
  }
  distance = kWider * distance + kSumAllowance;
  return {
      std::max(wide.low, static_cast<std::uint64_t>(std::max(mean - distance, 0.0L) * kCertain)),
      std::min(wide.high, static_cast<std::uint64_t>(std::min(mean + distance, 1.0L) * kCertain))};
}

/// e^epsilon or just below it.
mpq_class exp_down(double epsilon) {
  // A smaller bound is a stricter one, and this one is beyond any ratio of two limits.
  constexpr double kLargest = 200;
  Real power(64);
  power.set_exp_down(shortest_decimal(std::min(limit_of(epsilon), kLargest)));
  mpq_class exact;
  mpfr_get_q(exact.get_mpq_t(), power.get());
  return exact;
}

}  // namespace

Limits product(Limits a, Limits b) {
  return {static_cast<std::uint64_t>(Uint128{a.low} * b.low / kCertain),
          rounded_up(Uint128{a.high} * b.high, kCertain)};
}

Limits quotient(Limits part, Limits whole) {
  const std::uint64_t most = std::max({whole.high, part.low, std::uint64_t{1}});
  return {static_cast<std::uint64_t>(Uint128{part.low} * kCertain / most),
          part.high >= whole.low ? kCertain : rounded_up(Uint128{part.high} * kCertain, whole.low)};
}

Limits mean_limits(const Draws& draws, double risk) { return limits(draws, risk, false); }

Limits share_limits(const Draws& draws, double risk) { return limits(draws, risk, true); }

OutputJudge::OutputJudge(const Criterion& criterion, std::vector<Limits> prior)
    : id_(traits_of(criterion).id), prior_(std::move(prior)) {
  if (id_ == CriterionId::kL1) {
    const mpq_class epsilon = exact_limit(criterion.epsilon);
    floor_ = 1 - epsilon;
    ceiling_ = 1 + epsilon;
    return;
  }
  if (id_ != CriterionId::kLift && id_ != CriterionId::kMaxLift && id_ != CriterionId::kLdp) {
    throw Error("the certificate has no test of a population for criterion " + criterion.name);
  }
  const auto side = [&](const std::optional<double>& epsilon) {
    return exp_down(std::min(epsilon.value_or(criterion.epsilon), criterion.epsilon));
  };
  ceiling_ = side(criterion.epsilon_upper);
  if (id_ == CriterionId::kLift) {
    floor_ = 1 / side(criterion.epsilon_lower);
  }
}

bool OutputJudge::must_hold(const std::vector<Likelihood>& output) const {
  return holds(output, Case::kWorst);
}

bool OutputJudge::may_hold(const std::vector<Likelihood>& output) const {
  return holds(output, Case::kBest);
}

bool OutputJudge::holds(const std::vector<Likelihood>& output, Case which) const {
  if (id_ == CriterionId::kLdp) {
    return ratios_hold(output, which);
  }
  std::vector<mpq_class> excesses;
  excesses.reserve(output.size());
  for (std::size_t s = 0; s < output.size(); ++s) {
    excesses.push_back(
        std::max(excess(output, s, 1, ceiling_, which), excess(output, s, -1, floor_, which)));
  }
  // P(u) (l1 - ε) is the mean over s of |P(u|s) - P(u)| - ε P(u), which is the excess of s.
  return (id_ == CriterionId::kL1 ? mean(excesses, which) : *std::ranges::max_element(excesses)) <=
         0;
}

bool OutputJudge::ratios_hold(const std::vector<Likelihood>& output, Case which) const {
  const bool is_worst = which == Case::kWorst;
  for (std::size_t s = 0; s < output.size(); ++s) {
    const mpq_class allowed = ceiling_ * (is_worst ? output[s].low : output[s].high);
    for (std::size_t other = 0; other < output.size(); ++other) {
      if (other != s && (is_worst ? output[other].high : output[other].low) > allowed) {
        return false;
      }
    }
  }
  return true;
}

mpq_class OutputJudge::excess(const std::vector<Likelihood>& output, std::size_t s, int sign,
                              const mpq_class& factor, Case which) const {
  // Times the factor's denominator, so that the terms are whole numbers.
  const mpz_class of_mean = -sign * factor.get_num();
  const bool others_are_high = (sgn(of_mean) > 0) == (which == Case::kWorst);
  std::vector<mpq_class> terms;
  terms.reserve(output.size());
  for (const Likelihood& other : output) {
    terms.emplace_back(of_mean * (others_are_high ? other.high : other.low));
  }
  // P(u|s) is part of P(u) as well, so either of its ends can be the extreme.
  const auto at = [&](const mpz_class& own) -> mpq_class {
    terms[s] = of_mean * own;
    return mean(terms, which) / factor.get_den() + sign * own;
  };
  const mpq_class at_low = at(output[s].low);
  const mpq_class at_high = at(output[s].high);
  return which == Case::kWorst ? std::max(at_low, at_high) : std::min(at_low, at_high);
}

mpq_class OutputJudge::mean(const std::vector<mpq_class>& values, Case which) const {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return which == Case::kWorst ? values[a] > values[b] : values[a] < values[b];
  });
  std::uint64_t left = kCertain;
  for (const Limits& limits : prior_) {
    left -= std::min(left, limits.low);
  }
  mpq_class total;
  for (const std::size_t s : order) {
    const std::uint64_t more = std::min(left, prior_[s].high - prior_[s].low);
    left -= more;
    total += values[s] * static_cast<unsigned long>(prior_[s].low + more);
  }
  return total / static_cast<unsigned long>(kCertain);
}

}  // namespace leakbound::certify
