#include "certify/output_limits.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/real.h"
#include "certify/arithmetic.h"
#include "leakbound/error.h"

namespace leakbound::certify {
namespace {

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
