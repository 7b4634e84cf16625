// The proofs. Each is derived from the definition of its criterion, and never from the region that
// the search uses, because two derivations that must agree are the safeguard.
//
// Throughout, n[s] and N are the table's mass on secret value s and in all, and m[s] and M are the
// same for one output. So P(s) = n[s] / N, P(s|u) = m[s] / M, and the lift is m[s] N / (n[s] M).

#include "certify/per_output.h"

#include <algorithm>
#include <cmath>

#include "base/real.h"
#include "certify/confidence_set.h"
#include "certify/information.h"
#include "leakbound/error.h"
#include "model/criterion_traits.h"

namespace leakbound::certify {
namespace {

/// Whether a / b <= limit, for positive b.
bool at_most(const mpz_class& a, const mpz_class& b, const mpq_class& limit) {
  return a * limit.get_den() <= b * limit.get_num();
}

/// A bound on the logarithm of a ratio, kept as a bound on the ratio itself.
class LogLimit {
 public:
  explicit LogLimit(double epsilon) { most_.set_exp_down(exact_limit(epsilon)); }

  /// Whether ln(a / b) is within the bound. A zero `b` makes it infinite.
  bool allows(const mpz_class& a, const mpz_class& b) {
    if (sgn(b) == 0) {
      return false;
    }
    ratio_.set_ratio_up(a, b);
    return mpfr_lessequal_p(ratio_.get(), most_.get()) != 0;
  }

 private:
  Real most_;
  Real ratio_;
};

/// The secret values of an output's least and greatest lift.
struct Extremes {
  std::uint32_t lowest = 0;
  std::uint32_t highest = 0;
};

Extremes extremes(const Joint& joint, const Output& output) {
  const auto& m = output.mass;
  const auto& n = joint.secret_mass;
  mpz_class left;
  mpz_class right;
  const auto [lowest, highest] = std::minmax_element(output.secrets.begin(), output.secrets.end(),
                                                     [&](std::uint32_t a, std::uint32_t b) {
                                                       left = m[a] * n[b];
                                                       right = m[b] * n[a];
                                                       return left < right;
                                                     });
  return {*lowest, *highest};
}

bool has_zero_cell(const Joint& joint, const Output& output) {
  return output.secrets.size() < joint.secret_mass.size();
}

class LiftTest : public OutputTest {
 public:
  explicit LiftTest(const Criterion& criterion)
      : lower_(criterion.epsilon_lower.value_or(criterion.epsilon)),
        upper_(criterion.epsilon_upper.value_or(criterion.epsilon)) {}

  bool allows(const Joint& joint, const Output& output) override {
    const auto [low, high] = extremes(joint, output);
    return !has_zero_cell(joint, output) &&
           upper_.allows(output.mass[high] * joint.total, joint.secret_mass[high] * output.total) &&
           lower_.allows(joint.secret_mass[low] * output.total, output.mass[low] * joint.total);
  }

 private:
  LogLimit lower_;
  LogLimit upper_;
};

class MaxLiftTest : public OutputTest {
 public:
  explicit MaxLiftTest(const Criterion& criterion) : limit_(criterion.epsilon) {}

  bool allows(const Joint& joint, const Output& output) override {
    const std::uint32_t high = extremes(joint, output).highest;
    return limit_.allows(output.mass[high] * joint.total, joint.secret_mass[high] * output.total);
  }

 private:
  LogLimit limit_;
};

/// P(u|s) is proportional to m[s] / n[s].
class LdpTest : public OutputTest {
 public:
  explicit LdpTest(const Criterion& criterion) : limit_(criterion.epsilon) {}

  bool allows(const Joint& joint, const Output& output) override {
    const auto [low, high] = extremes(joint, output);
    return !has_zero_cell(joint, output) &&
           limit_.allows(output.mass[high] * joint.secret_mass[low],
                         output.mass[low] * joint.secret_mass[high]);
  }

 private:
  LogLimit limit_;
};

/// Tests Σ P(s) (lift / e^ε)^α <= 1, a form in which an overflow can only mean that it fails. The
/// measure grows with α, so α is rounded up.
class AlphaLiftTest : public OutputTest {
 public:
  explicit AlphaLiftTest(const Criterion& criterion)
      : clearly_above_(std::exp(*criterion.alpha * CoarseFunction::kSlack)) {
    mpfr_set_q(alpha_.get(), shortest_decimal(*criterion.alpha).get_mpq_t(), MPFR_RNDU);
    scale_.set_exp_down(exact_limit(criterion.epsilon));
  }

  bool allows(const Joint& joint, const Output& output) override {
    const double coarse = mean_up(joint, output, [&](Real& x) { coarse_power_.apply_up(x); });
    if (coarse <= 1) {
      return true;
    }
    if (std::isfinite(coarse) && coarse > clearly_above_) {
      return false;
    }
    return mean_up(joint, output, [&](Real& x) { power_up(x); }) <= 1;
  }

 private:
  void power_up(Real& x) const { mpfr_pow(x.get(), x.get(), alpha_.get(), MPFR_RNDU); }

  double mean_up(const Joint& joint, const Output& output,
                 const std::function<void(Real&)>& power) {
    mpfr_set_zero(sum_.get(), 1);
    for (const std::uint32_t s : output.secrets) {
      term_.set_ratio_up(output.mass[s] * joint.total, joint.secret_mass[s] * output.total);
      mpfr_div(term_.get(), term_.get(), scale_.get(), MPFR_RNDU);
      power(term_);
      mpfr_mul_z(term_.get(), term_.get(), joint.secret_mass[s].get_mpz_t(), MPFR_RNDU);
      mpfr_add(sum_.get(), sum_.get(), term_.get(), MPFR_RNDU);
    }
    mpfr_div_z(sum_.get(), sum_.get(), joint.total.get_mpz_t(), MPFR_RNDU);
    return mpfr_get_d(sum_.get(), MPFR_RNDU);
  }

  double clearly_above_;
  Real alpha_;
  Real scale_;
  Real term_;
  Real sum_;
  CoarseFunction coarse_power_{[this](Real& x) { power_up(x); }};
};

/// 1 + χ² = N / M² Σ m[s]² / n[s]
class Chi2Test : public OutputTest {
 public:
  explicit Chi2Test(const Criterion& criterion)
      : most_(1 + exact_limit(criterion.epsilon) * exact_limit(criterion.epsilon)) {}

  bool allows(const Joint& joint, const Output& output) override {
    // The sum of fractions is slow, so first enclose it: each floor is less than 1 below its term.
    constexpr unsigned kFractionBits = 96;
    mpz_class floors;
    mpz_class term;
    for (const std::uint32_t s : output.secrets) {
      term = (output.mass[s] * output.mass[s]) << kFractionBits;
      term /= joint.secret_mass[s];
      floors += term;
    }
    const mpz_class square = output.total * output.total;
    const mpz_class scaled_square = square << kFractionBits;
    if (at_most((floors + output.secrets.size()) * joint.total, scaled_square, most_)) {
      return true;
    }
    if (!at_most(floors * joint.total, scaled_square, most_)) {
      return false;
    }
    mpq_class sum;
    for (const std::uint32_t s : output.secrets) {
      sum += mpq_class(output.mass[s] * output.mass[s]) / joint.secret_mass[s];
    }
    return at_most(sum.get_num() * joint.total, sum.get_den() * square, most_);
  }

 private:
  mpq_class most_;
};

/// M N Σ |P(s|u) − P(s)|. Rises and falls cancel, so twice the rises count the zero cells too.
mpz_class scaled_l1(const Joint& joint, const Output& output) {
  mpz_class rises;
  mpz_class change;
  for (const std::uint32_t s : output.secrets) {
    change = output.mass[s] * joint.total;
    mpz_submul(change.get_mpz_t(), joint.secret_mass[s].get_mpz_t(), output.total.get_mpz_t());
    if (sgn(change) > 0) {
      rises += change;
    }
  }
  return 2 * rises;
}

class L1Test : public OutputTest {
 public:
  explicit L1Test(const Criterion& criterion) : limit_(exact_limit(criterion.epsilon)) {}

  bool allows(const Joint& joint, const Output& output) override {
    return at_most(scaled_l1(joint, output), output.total * joint.total, limit_);
  }

 private:
  mpq_class limit_;
};

class WeightedL1Test : public OutputTest {
 public:
  explicit WeightedL1Test(const Criterion& criterion) : limit_(exact_limit(criterion.epsilon)) {}

  bool allows(const Joint& joint, const Output& output) override {
    return at_most(scaled_l1(joint, output), total_output_mass(joint) * joint.total, limit_);
  }

 private:
  mpq_class limit_;
};

}  // namespace

std::unique_ptr<OutputTest> output_test(const Criterion& criterion) {
  switch (traits_of(criterion).id) {
    case CriterionId::kLift:
      return std::make_unique<LiftTest>(criterion);
    case CriterionId::kMaxLift:
      return std::make_unique<MaxLiftTest>(criterion);
    case CriterionId::kAlphaLift:
      return std::make_unique<AlphaLiftTest>(criterion);
    case CriterionId::kChi2:
      return std::make_unique<Chi2Test>(criterion);
    case CriterionId::kL1:
      return std::make_unique<L1Test>(criterion);
    case CriterionId::kWeightedL1:
      return std::make_unique<WeightedL1Test>(criterion);
    case CriterionId::kLdp:
      return std::make_unique<LdpTest>(criterion);
    case CriterionId::kMi:
    case CriterionId::kParity:
      break;  // Each bounds a sum over the outputs, which decide() proves.
  }
  throw Error("the certificate has no test for criterion " + criterion.name);
}

}  // namespace leakbound::certify
