#include "coding/decimal.h"

#include <gmpxx.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace leakbound {
namespace {

/// `value` in units of ten to the minus `decimals`, which must be at least its own.
mpz_class in_units(const Decimal& value, int decimals) {
  std::string digits = value.to_string();
  std::erase(digits, '.');
  digits.append(static_cast<std::size_t>(decimals - value.decimals()), '0');
  return mpz_class(digits, 10);
}

Decimal from_units(const mpz_class& units, int decimals) {
  return {units < 0, mpz_class(abs(units)).get_str(), -decimals};
}

mpz_class floor_to(const mpz_class& value, const mpz_class& step) {
  mpz_class quotient;
  mpz_fdiv_q(quotient.get_mpz_t(), value.get_mpz_t(), step.get_mpz_t());
  return quotient * step;
}

}  // namespace

Decimal::Decimal(std::int64_t whole)
    : Decimal(whole < 0, std::to_string(whole).substr(whole < 0 ? 1 : 0), 0) {}

Decimal::Decimal(bool negative, std::string_view digits, int exponent) {
  const std::size_t first = digits.find_first_not_of('0');
  if (first != std::string_view::npos) {
    const std::size_t end = digits.find_last_not_of('0') + 1;
    negative_ = negative;
    digits_ = digits.substr(first, end - first);
    exponent_ = exponent + static_cast<int>(digits.size() - end);
  }
}

bool Decimal::is_nearer_zero(const Decimal& other) const {
  if (digits_.empty() || other.digits_.empty()) {
    return !other.digits_.empty();
  }
  const auto magnitude = std::ssize(digits_) + exponent_;
  const auto other_magnitude = std::ssize(other.digits_) + other.exponent_;
  return magnitude != other_magnitude ? magnitude < other_magnitude : digits_ < other.digits_;
}

bool Decimal::operator<(const Decimal& other) const {
  if (negative_ != other.negative_) {
    return negative_;
  }
  return negative_ ? other.is_nearer_zero(*this) : is_nearer_zero(other);
}

std::string Decimal::to_string() const {
  std::string text = digits_ + std::string(static_cast<std::size_t>(std::max(exponent_, 0)), '0');
  const auto places = static_cast<std::size_t>(decimals());
  if (text.size() <= places) {
    text.insert(0, places + 1 - text.size(), '0');
  }
  if (places > 0) {
    text.insert(text.size() - places, 1, '.');
  }
  return negative_ ? '-' + text : text;
}

double Decimal::to_double() const {
  const std::string text = to_string();
  double value = NAN;  // Stays so when out of range.
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::optional<std::vector<Decimal>> multiples_between(const Decimal& low, const Decimal& high,
                                                      const Decimal& step, std::size_t most) {
  const int decimals = std::max({low.decimals(), high.decimals(), step.decimals()});
  const mpz_class stride = in_units(step, decimals);
  const mpz_class last = in_units(high, decimals);
  std::vector<Decimal> multiples;
  for (mpz_class next = floor_to(in_units(low, decimals), stride) + stride; next <= last;
       next += stride) {
    if (multiples.size() == most) {
      return std::nullopt;
    }
    multiples.push_back(from_units(next, decimals));
  }
  return multiples;
}

Decimal roundest_between(const Decimal& low, const Decimal& high) {
  const int decimals = std::max(low.decimals(), high.decimals());
  const mpz_class below = in_units(low, decimals);
  const mpz_class top = in_units(high, decimals);
  mpz_class best = top;
  for (mpz_class step = 10; best != 0 && floor_to(top, step) > below; step *= 10) {
    best = floor_to(top, step);
  }
  return from_units(best, decimals);
}

}  // namespace leakbound
