#include "coding/numbers.h"

#include <string>

#include "base/text_cursor.h"

namespace leakbound {
namespace {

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
