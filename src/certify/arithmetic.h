#pragma once

#include <gmpxx.h>
#include <mpfr.h>

namespace leakbound::certify {

/// The shortest decimal that reads back as `value`: one tenth for 0.1, which is what a user typed
/// and what a mechanism file shows. `value` must be finite.
mpq_class shortest_decimal(double value);

/// a / b to a few units in the last place, however long the integers are. For reports only.
double ratio(const mpz_class& a, const mpz_class& b);

/// The double nearest to a / b. For reports only.
double nearest_ratio(const mpz_class& a, const mpz_class& b);

/// ln(a / b) for positive integers, even when the quotient is beyond a double. For reports only.
double log_ratio(const mpz_class& a, const mpz_class& b);

/// An MPFR number that frees itself.
class Real {
 public:
  /// Comparisons closer than this many bits can tell apart are decided against the mechanism.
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

}  // namespace leakbound::certify
