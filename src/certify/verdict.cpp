#include "certify/verdict.h"

#include <cmath>
#include <functional>
#include <memory>

#include "base/real.h"
#include "certify/arithmetic.h"
#include "certify/coarse_function.h"
#include "certify/per_output.h"
#include "model/criterion_traits.h"

namespace leakbound::certify {
namespace {

/// An upper bound on I(S;U) − limit, in bits. Dividing last keeps a whole number of bits exact.
double information_excess_up(const Joint& joint, const Channel& channel, const mpq_class& limit,
                             const std::function<void(Real&)>& log2_up) {
  Real sum;
  Real term;
  for_each_output(joint, channel, [&](const Output& output) {
    for (const std::uint32_t s : output.secrets) {
      term.set_ratio_up(output.mass[s] * joint.total, joint.secret_mass[s] * output.total);
      log2_up(term);
      mpfr_mul_z(term.get(), term.get(), output.mass[s].get_mpz_t(), MPFR_RNDU);
      mpfr_add(sum.get(), sum.get(), term.get(), MPFR_RNDU);
    }
  });
  const mpz_class total = total_output_mass(joint);
  mpfr_sub_q(sum.get(), sum.get(), mpq_class(limit * total).get_mpq_t(), MPFR_RNDU);
  mpfr_div_z(sum.get(), sum.get(), total.get_mpz_t(), MPFR_RNDU);
  return mpfr_get_d(sum.get(), MPFR_RNDU);
}

void log2_up(Real& x) { mpfr_log2(x.get(), x.get(), MPFR_RNDU); }

bool information_is_within(const Joint& joint, const Channel& channel, const mpq_class& limit) {
  CoarseFunction coarse_log2(log2_up);
  const double coarse =
      information_excess_up(joint, channel, limit, [&](Real& x) { coarse_log2.apply_up(x); });
  if (coarse <= 0) {
    return true;
  }
  if (std::isfinite(coarse) && coarse > CoarseFunction::kSlack) {
    return false;
  }
  return information_excess_up(joint, channel, limit, log2_up) <= 0;
}

}  // namespace

double information_excess_bits(const Joint& joint, const Channel& channel, double epsilon) {
  const double excess = information_excess_up(joint, channel, exact_limit(epsilon), log2_up);
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  return excess;
}

Verdict decide(const Joint& joint, const Channel& channel, const Criterion& criterion) {
  Verdict verdict;
  if (traits_of(criterion).id == CriterionId::kMi) {
    verdict.holds = information_is_within(joint, channel, exact_limit(criterion.epsilon));
  } else {
    const std::unique_ptr<OutputTest> test = output_test(criterion);
    for_each_output(joint, channel, [&](const Output& output) {
      if (!test->allows(joint, output)) {
        verdict.failing_outputs.push_back(output.index);
      }
    });
    const std::size_t listed = channel.distinct.size();
    verdict.holds =
        verdict.failing_outputs.empty() && listed <= criterion.max_outputs.value_or(listed);
  }
  // MPFR keeps constants per thread, and would leak them when the caller's thread ends.
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  return verdict;
}

}  // namespace leakbound::certify
