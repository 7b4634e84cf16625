#include "coding/numbers.h"

#include <gmpxx.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/cell_text.h"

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

// These admit any double, even printed with all its digits.
constexpr std::size_t kLongestNumber = 1500;
constexpr std::size_t kMostExponentDigits = 3;

std::string_view take_space(TextCursor& cursor) {
  return cursor.take_one({" ", "\u00a0", "\u202f", "\u2009"});
}

std::string_view take_currency(TextCursor& cursor) {
  return cursor.take_one({"$", "€", "£", "¥", "₹"});
}

std::string_view take_sign(TextCursor& cursor) { return cursor.take_one({"+", "-", "\u2212"}); }

/// Accountants put a negative number in brackets.
std::string_view take_opening_sign(TextCursor& cursor) {
  return cursor.rest().starts_with('(') ? cursor.take_one({"("}) : take_sign(cursor);
}

bool is_minus(std::string_view sign) { return !sign.empty() && sign != "+"; }

/// The digits before the decimal mark. A thousands mark that is out of place is left unread.
std::string take_whole_part(TextCursor& cursor, char decimal_mark) {
  std::string digits(cursor.take_digits());
  if (digits.empty() || digits.size() > 3 || digits.front() == '0') {
    return digits;
  }
  TextCursor ahead = cursor;
  std::string_view mark = take_space(ahead);
  if (mark.empty()) {
    mark = ahead.take_one({decimal_mark == '.' ? "," : ".", "'", "\u2019"});
  }
  std::string grouped = digits;
  // India writes 12,34,567: groups of two, and then one of three.
  bool in_pairs = mark == "," && digits.size() < 3;
  bool in_threes = true;
  for (bool more = !mark.empty(); more;) {
    const std::string_view group = ahead.take_digits();
    grouped += group;
    if (group.size() == 3 && (in_pairs || in_threes)) {
      digits = grouped;
      cursor = ahead;
    }
    in_pairs = in_pairs && group.size() == 2;
    in_threes = in_threes && group.size() == 3;
    more = ahead.skip({mark});
  }
  return digits;
}

std::optional<int> take_exponent(TextCursor& cursor) {
  if (!cursor.skip({"e", "E"})) {
    return 0;
  }
  const int sign = is_minus(take_sign(cursor)) ? -1 : 1;
  const std::string digits(cursor.take_digits());
  if (digits.empty() || digits.size() > kMostExponentDigits) {
    return std::nullopt;
  }
  return sign * std::stoi(digits);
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

int infinite_sign(std::string_view text) {
  TextCursor cursor(without_padding(text));
  const int sign = is_minus(take_sign(cursor)) ? -1 : 1;
  const bool is_infinite = cursor.skip({"Infinity", "infinity", "inf", "Inf", "INF", "∞"});
  return is_infinite && cursor.rest().empty() ? sign : 0;
}

std::optional<WrittenNumber> read_number(std::string_view text, char decimal_mark) {
  if (text.size() > kLongestNumber) {
    return std::nullopt;
  }
  TextCursor cursor(without_padding(text));
  std::string_view sign = take_opening_sign(cursor);
  std::string_view unit = take_currency(cursor);
  if (!unit.empty()) {
    take_space(cursor);
    sign = sign.empty() ? take_opening_sign(cursor) : sign;
  }
  std::string digits = take_whole_part(cursor, decimal_mark);
  const std::string_view decimals =
      cursor.skip({decimal_mark == '.' ? "." : ","}) ? cursor.take_digits() : "";
  digits += decimals;
  const std::optional<int> exponent = take_exponent(cursor);
  // Ledgers write 12.50- too. Without decimals it is as likely a range, such as the ages 65-.
  if (sign.empty() && !decimals.empty()) {
    sign = cursor.take_one({"-"});
  }
  if (unit.empty()) {
    take_space(cursor);
    unit = cursor.rest().starts_with('%') ? cursor.take_one({"%"}) : take_currency(cursor);
  }
  if (digits.empty() || !exponent || cursor.rest() != (sign == "(" ? ")" : "")) {
    return std::nullopt;
  }
  return WrittenNumber{{is_minus(sign), digits, *exponent - static_cast<int>(decimals.size())},
                       unit};
}

}  // namespace leakbound
