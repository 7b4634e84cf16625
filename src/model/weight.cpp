#include "leakbound/weight.h"

#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "base/cell_text.h"
#include "base/limits.h"
#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound {

/// numerator / 10^decimals, strictly between 0 and 1. The numerator is no multiple of ten, so
/// equal values have equal fields.
struct Weight::Fraction {
  mpz_class numerator;
  std::size_t decimals = 0;
};

namespace {

constexpr std::int64_t kMostWholeDigits = std::numeric_limits<std::uint64_t>::digits10 + 1;

/// digits * 10^exponent. The digits neither begin nor end with a zero, so zero has none.
struct Decimal {
  bool negative = false;
  std::string digits;
  std::int64_t exponent = 0;
};

mpz_class power_of_ten(std::size_t exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

std::optional<std::int64_t> take_exponent(TextCursor& cursor) {
  if (!cursor.skip({"e", "E"})) {
    return 0;
  }
  const bool negative = cursor.take_minus();
  const std::string_view digits = cursor.take_digits();
  if (digits.empty()) {
    return std::nullopt;
  }
  // Saturates far beyond every limit, so that no exponent overflows.
  constexpr std::int64_t kSaturated = 1'000'000;
  std::int64_t exponent = 0;
  for (const char digit : digits) {
    exponent = std::min(exponent * 10 + (digit - '0'), kSaturated);
  }
  return negative ? -exponent : exponent;
}

std::optional<Decimal> read_decimal(std::string_view text) {
  TextCursor cursor(text);
  Decimal decimal;
  decimal.negative = cursor.take_minus();
  decimal.digits = cursor.take_digits();
  const std::string_view decimals = cursor.skip({"."}) ? cursor.take_digits() : "";
  decimal.digits += decimals;
  const auto exponent = take_exponent(cursor);
  if (decimal.digits.empty() || !exponent || !cursor.rest().empty()) {
    return std::nullopt;
  }
  const std::size_t kept = decimal.digits.find_last_not_of('0') + 1;
  decimal.exponent =
      *exponent - std::ssize(decimals) + static_cast<std::int64_t>(decimal.digits.size() - kept);
  decimal.digits.resize(kept);
  decimal.digits.erase(0, decimal.digits.find_first_not_of('0'));
  return decimal;
}

[[noreturn]] void refuse(std::string_view text, std::string_view reason) {
  throw InputError(fmt::format("the weight {} {}", in_quotes(text), reason));
}

std::uint64_t checked_sum(std::uint64_t a, std::uint64_t b) {
  if (b > std::numeric_limits<std::uint64_t>::max() - a) {
    throw InputError("the weights add up to 2^64 or more; scale them down");
  }
  return a + b;
}

}  // namespace

Weight Weight::parse(std::string_view text) {
  if (text.empty()) {
    throw InputError("the weight is empty; write 0 for a row that does not occur");
  }
  if (text.size() > kMaxWeightLength) {
    refuse(text, fmt::format("is longer than {} characters", kMaxWeightLength));
  }
  const auto decimal = read_decimal(text);
  if (!decimal) {
    refuse(text, "is not a number such as 12, 0.25 or 1.5e-3");
  }
  if (decimal->digits.empty()) {
    return {};
  }
  if (decimal->negative) {
    refuse(text, "is negative");
  }
  const auto decimals = static_cast<std::size_t>(std::max<std::int64_t>(-decimal->exponent, 0));
  if (decimals > kMaxWeightDecimals) {
    refuse(text, fmt::format("has more than {} decimal places", kMaxWeightDecimals));
  }

  Weight weight;
  const std::int64_t whole_digits = std::ssize(decimal->digits) + decimal->exponent;
  const auto split =
      static_cast<std::size_t>(std::clamp<std::int64_t>(whole_digits, 0, kMostWholeDigits + 1));
  std::string whole = decimal->digits.substr(0, split);
  whole.resize(split, '0');
  if (std::from_chars(whole.data(), whole.data() + whole.size(), weight.whole_).ec ==
      std::errc::result_out_of_range) {
    refuse(text, "is too large: it must be below 2^64");
  }
  if (decimals > 0) {
    weight.fraction_ = std::make_shared<Fraction>(
        Fraction{mpz_class(decimal->digits.substr(split), 10), decimals});
  }
  return weight;
}

Weight& Weight::operator+=(const Weight& other) {
  std::uint64_t whole = checked_sum(whole_, other.whole_);
  if (fraction_ && other.fraction_) {
    Fraction sum{0, std::max(fraction_->decimals, other.fraction_->decimals)};
    for (const Fraction* term : {fraction_.get(), other.fraction_.get()}) {
      sum.numerator += term->numerator * power_of_ten(sum.decimals - term->decimals);
    }
    if (const mpz_class one = power_of_ten(sum.decimals); sum.numerator >= one) {
      sum.numerator -= one;
      whole = checked_sum(whole, 1);
    }
    for (; sum.decimals > 0 && sum.numerator % 10 == 0; --sum.decimals) {
      sum.numerator /= 10;
    }
    fraction_ = sum.decimals > 0 ? std::make_shared<Fraction>(std::move(sum)) : nullptr;
  } else if (other.fraction_) {
    fraction_ = other.fraction_;
  }
  whole_ = whole;
  return *this;
}

bool Weight::operator==(const Weight& other) const {
  if (!fraction_ || !other.fraction_) {
    return whole_ == other.whole_ && fraction_ == other.fraction_;
  }
  return whole_ == other.whole_ && fraction_->decimals == other.fraction_->decimals &&
         fraction_->numerator == other.fraction_->numerator;
}

std::optional<std::uint64_t> Weight::count() const {
  return fraction_ ? std::nullopt : std::optional(whole_);
}

double Weight::to_double() const {
  if (!fraction_) {
    return static_cast<double>(whole_);
  }
  // Going through the text rounds to nearest, where GMP would truncate.
  const std::string text = to_string();
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::string Weight::to_string() const {
  if (!fraction_) {
    return std::to_string(whole_);
  }
  return fmt::format("{}.{:0>{}}", whole_, fraction_->numerator.get_str(), fraction_->decimals);
}

}  // namespace leakbound
