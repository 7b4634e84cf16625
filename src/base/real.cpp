#include "base/real.h"

namespace leakbound {

void Real::set_ratio_up(const mpz_class& a, const mpz_class& b) {
  mpfr_set_z(&value_, a.get_mpz_t(), MPFR_RNDU);
  mpfr_div_z(&value_, &value_, b.get_mpz_t(), MPFR_RNDU);
}

void Real::set_exp_down(const mpq_class& x) {
  mpfr_set_q(&value_, x.get_mpq_t(), MPFR_RNDD);
  mpfr_exp(&value_, &value_, MPFR_RNDD);
}

}  // namespace leakbound
