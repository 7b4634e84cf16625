#include "certify/arithmetic.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <string>

#include "base/real.h"
#include "leakbound/criterion.h"

namespace leakbound::certify {
namespace {

/// fraction * 2^exponent
struct Scaled {
  double fraction = 0;
  long exponent = 0;
};

Scaled scaled_ratio(const mpz_class& a, const mpz_class& b) {
  long exponent_a = 0;
  long exponent_b = 0;
  const double fraction_a = mpz_get_d_2exp(&exponent_a, a.get_mpz_t());
  const double fraction_b = mpz_get_d_2exp(&exponent_b, b.get_mpz_t());
  return {fraction_a / fraction_b, exponent_a - exponent_b};
}

}  // namespace

mpq_class shortest_decimal(double value) {
  std::array<char, 32> buffer{};
  const auto written =
      std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific);
  const std::string text(buffer.begin(), written.ptr);

  const std::size_t mark = text.find('e');
  std::string digits = text.substr(0, mark);
  long exponent = std::stol(text.substr(mark + 1));
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<long>(digits.size() - point);
  }
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, std::labs(exponent));
  const mpq_class significand(mpz_class(digits, 10));
  return exponent < 0 ? mpq_class(significand / power) : mpq_class(significand * power);
}

double limit_of(double epsilon) { return std::max(epsilon, kSmallestExactBound); }

mpq_class exact_limit(double epsilon) { return shortest_decimal(limit_of(epsilon)); }

double ratio(const mpz_class& a, const mpz_class& b) {
  const Scaled quotient = scaled_ratio(a, b);
  return std::scalbln(quotient.fraction, quotient.exponent);
}

double nearest_ratio(const mpz_class& a, const mpz_class& b) {
  Real quotient(2L * std::numeric_limits<double>::digits);
  quotient.set_ratio_up(a, b);
  return mpfr_get_d(quotient.get(), MPFR_RNDN);
}

double log_ratio(const mpz_class& a, const mpz_class& b) {
  const Scaled quotient = scaled_ratio(a, b);
  return std::log(quotient.fraction) + static_cast<double>(quotient.exponent) * std::numbers::ln2;
}

}  // namespace leakbound::certify
