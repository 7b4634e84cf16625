#include "certify/plain_audit.h"

#include <algorithm>
#include <cstdint>

#include "base/real.h"
#include "certify/arithmetic.h"
#include "certify/channel.h"
#include "certify/disclosure.h"
#include "certify/information.h"
#include "certify/joint.h"
#include "certify/verdict.h"
#include "leakbound/audit.h"

namespace leakbound {
namespace {

using certify::Joint;
using certify::Output;

/// Enough to tell differences far below the tolerance, and much quicker than Real's default.
constexpr mpfr_prec_t kLogarithmBits = 64;

enum class Sign { kPlus, kMinus };

/// Sets `bits` to plus or minus I(U; part), rounded up. The minus sign goes inside the logarithm,
/// as the inverse of each lift, so that every step rounds the same way.
void set_information_up(Real& bits, Sign sign, const Counts& counts, const MechanismSpec& spec,
                        const Columns& part) {
  const Joint joint = certify::make_joint(counts, part, spec.useful, spec.reads, {});
  Real term(kLogarithmBits);
  mpfr_set_zero(bits.get(), 1);
  for_each_output(joint, make_channel(joint, spec), [&](const Output& output) {
    for (const std::uint32_t s : output.secrets) {
      const mpz_class together = output.mass[s] * joint.total;
      const mpz_class apart = joint.secret_mass[s] * output.total;
      if (sign == Sign::kPlus) {
        term.set_ratio_up(together, apart);
      } else {
        term.set_ratio_up(apart, together);
      }
      mpfr_log2(term.get(), term.get(), MPFR_RNDU);
      mpfr_mul_z(term.get(), term.get(), output.mass[s].get_mpz_t(), MPFR_RNDU);
      mpfr_add(bits.get(), bits.get(), term.get(), MPFR_RNDU);
    }
  });
  mpfr_div_z(bits.get(), bits.get(), total_output_mass(joint).get_mpz_t(), MPFR_RNDU);
}

/// Decides I(U;S1) <= I(U;S2) for a valid spec that has a priority and no kept columns. Like any
/// bound of zero, that on the difference holds to kSmallestExactBound bits: exact ties are common,
/// and no rounded logarithm can prove one. Every step rounds against the mechanism.
PriorityLeakage check_priority(const Counts& counts, const MechanismSpec& spec) {
  Columns others = spec.secret;
  std::erase_if(others, [&](const std::string& column) {
    return std::ranges::find(spec.priority, column) != spec.priority.end();
  });
  Real excess;
  Real minus_other;
  set_information_up(excess, Sign::kPlus, counts, spec, spec.priority);
  set_information_up(minus_other, Sign::kMinus, counts, spec, others);

  PriorityLeakage result{.priority_bits = std::max(0.0, mpfr_get_d(excess.get(), MPFR_RNDN)),
                         .other_bits = std::max(0.0, -mpfr_get_d(minus_other.get(), MPFR_RNDN))};
  mpfr_add(excess.get(), excess.get(), minus_other.get(), MPFR_RNDU);
  const mpq_class tolerance = certify::shortest_decimal(kSmallestExactBound);
  result.holds = mpfr_cmp_q(excess.get(), tolerance.get_mpq_t()) <= 0;
  // MPFR keeps constants per thread, and would leak them when the caller's thread ends.
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  return result;
}

}  // namespace

Audit audit_plain(const Counts& counts, const MechanismSpec& spec) {
  const Criterion& criterion = spec.criterion;
  const certify::Joint joint =
      certify::make_joint(counts, spec.secret, spec.useful, spec.reads, spec.target);
  const certify::Channel channel = make_channel(joint, spec);
  const certify::Verdict verdict = decide(joint, channel, criterion);

  Audit result;
  result.holds = verdict.holds;
  for (std::uint32_t listed = 0; listed < spec.outputs.size(); ++listed) {
    if (std::ranges::binary_search(verdict.failing_outputs, channel.distinct[listed])) {
      result.failing_outputs.push_back(listed);
    }
  }
  result.disclosure = measure_disclosure(joint, channel, criterion.alpha.value_or(kDefaultAlpha));
  if (result.holds) {
    // The limit is proven, so a figure above it is only the rounding of the report.
    double& leakage = result.disclosure.leakage.at(criterion.name);
    leakage = std::min(leakage, certify::limit_of(criterion.epsilon));
  }
  result.outputs =
      std::ranges::count_if(channel.arcs, [](const auto& arcs) { return !arcs.empty(); });

  result.raw_information_bits = raw_information_bits(joint);
  result.information_bits = information_bits(joint, channel);
  if (spec.target.empty() || spec.reads.size() == spec.useful.size()) {
    // Only by reading the secret can an output say more about a target than Y does.
    result.information_bits = std::min(result.information_bits, result.raw_information_bits);
  }
  result.extra_leakage_given_useful_bits = extra_leakage_given_useful_bits(joint, channel);
  if (spec.columns == spec.useful) {
    result.unchanged = unchanged_share(joint, channel, spec);
  }
  if (!spec.priority.empty()) {
    result.priority = check_priority(counts, spec);
    result.holds = result.holds && result.priority->holds;
  }
  return result;
}

Inspection inspect_plain(const Counts& counts, const Columns& secret, const Columns& useful,
                         double alpha) {
  const certify::Joint joint = certify::make_joint(counts, secret, useful, useful, {});
  return {.useful_values = joint.useful_values.size(),
          .useful_bits = raw_information_bits(joint),
          .secret_bits = secret_entropy_bits(joint),
          .disclosure = measure_disclosure(joint, identity_channel(joint), alpha)};
}

}  // namespace leakbound
