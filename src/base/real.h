#pragma once

#include <gmpxx.h>
#include <mpfr.h>

namespace leakbound {

/// An MPFR number that frees itself.
class Real {
 public:
  /// The certificate decides against the mechanism what this many bits cannot tell apart.
  static constexpr mpfr_prec_t kPrecision = 256;

  explicit Real(mpfr_prec_t precision = kPrecision) {
    mpfr_init2(&value_, precision);
    mpfr_set_zero(&value_, 1);
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(&value_); }

  mpfr_ptr get() { return &value_; }
  [[nodiscard]] mpfr_srcptr get() const { return &value_; }

  /// Becomes a / b or just above it. `b` must be positive.
  void set_ratio_up(const mpz_class& a, const mpz_class& b);
  /// Becomes e^x or just below it; on overflow, the largest finite number.
  void set_exp_down(const mpq_class& x);

 private:
  __mpfr_struct value_{};
};

}  // namespace leakbound
