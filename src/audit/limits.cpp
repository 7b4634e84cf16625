#include "audit/limits.h"

#include <fmt/format.h>

#include <cmath>

#include "leakbound/error.h"

// These invert binomial tails, as Clopper and Pearson's limits do, at a level of risk * q / 2 on
// each side. One success or more away from the mean, the binomial has the heaviest tails of all
// sums of independent trials with that mean (Hoeffding, 1956), so the search starts that far out.

namespace leakbound {
namespace {

constexpr int kHalvings = 64;
constexpr int kTermsSummed = 64;

/// For x above the mean, ln of an upper bound on P(X >= x) / P(X = x). The ratios of successive
/// terms fall, so a geometric series covers the terms that are not summed.
double log_tail_factor(double x, double n, double odds) {
  double sum = 0;
  double term = 1;
  double ratio = 0;
  for (int i = 0; i < kTermsSummed && term > 0; ++i) {
    sum += term;
    ratio = (n - x - i) / (x + i + 1) * odds;
    term *= ratio;
  }
  return std::log(sum + term / (1 - ratio));
}

/// The point nearest to `allowed` that was found to be rejected.
template <typename Rejects>
double last_rejected(double allowed, double rejected, const Rejects& rejects) {
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (allowed + rejected) / 2;
    (rejects(middle) ? rejected : allowed) = middle;
  }
  return rejected;
}

}  // namespace

Limits chance_limits(std::uint64_t successes, std::uint64_t trials, double risk) {
  const auto x = static_cast<double>(successes);
  const auto n = static_cast<double>(trials);
  // The terms are near n ln n, and cancel.
  const long double hits = successes;
  const long double misses = trials - successes;
  const long double log_ways =
      std::lgamma(hits + misses + 1) - std::lgamma(hits + 1) - std::lgamma(misses + 1);
  const auto is_rare = [&](long double q, double log_factor) {
    return log_ways + hits * std::log(q) + misses * std::log1p(-q) + log_factor <=
           std::log(risk / 2 * q);
  };

  Limits limits;
  if (successes > 1) {
    limits.lower = last_rejected(
        (x - 1) / n, 0, [&](double q) { return is_rare(q, log_tail_factor(x, n, q / (1 - q))); });
  }
  if (trials - successes > 1) {
    limits.upper = last_rejected((x + 1) / n, 1, [&](double q) {
      return is_rare(q, log_tail_factor(n - x, n, (1 - q) / q));
    });
  }
  return limits;
}

void validate_confidence_level(double confidence) {
  if (std::isnan(confidence) || confidence < 0.5 || confidence >= 1) {
    throw InputError(fmt::format(
        "confidence is {}; it must be at least 0.5 and below 1, such as 0.95", confidence));
  }
}

}  // namespace leakbound
