#include "certify/priority.h"

#include <algorithm>
#include <cstdint>

#include "base/real.h"
#include "certify/arithmetic.h"
#include "certify/channel.h"
#include "certify/joint.h"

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

}  // namespace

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

}  // namespace leakbound
