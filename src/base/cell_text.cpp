#include "base/cell_text.h"

#include <utf8proc.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <vector>

namespace leakbound {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::size_t kGroupDigits = 3;
constexpr utf8proc_int32_t kDropped = -1;
/// Unicode promises that no character decomposes into more than 18.
constexpr std::size_t kLongestDecomposition = 32;
/// Beyond this, text such as 12e345 is likelier to be a code.
constexpr int kLargestExponent = 40;

using Codes = std::vector<utf8proc_int32_t>;

/// The characters of `text`, which must be UTF-8, each as `replace` has it.
Codes replaced_characters(std::string_view text, utf8proc_int32_t (*replace)(utf8proc_int32_t)) {
  Codes codes;
  codes.reserve(text.size());
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       std::ssize(text), &code);
    text.remove_prefix(static_cast<std::size_t>(std::max<utf8proc_ssize_t>(size, 1)));
    if (code = size > 0 ? replace(code) : kDropped; code != kDropped) {
      codes.push_back(code);
    }
  }
  return codes;
}

int combining_class(utf8proc_int32_t code) { return utf8proc_get_property(code)->combining_class; }

/// The steps of utf8proc_map(), whose own sorting of accents takes quadratic time.
std::string normalised(const Codes& text, int more_options) {
  const auto options =
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | more_options);
  Codes codes;
  codes.reserve(text.size() + 1);
  std::array<utf8proc_int32_t, kLongestDecomposition> parts{};
  for (const utf8proc_int32_t code : text) {
    const auto count =
        utf8proc_decompose_char(code, parts.data(), std::ssize(parts), options, nullptr);
    codes.insert(codes.end(), parts.begin(),
                 parts.begin() + std::clamp(count, utf8proc_ssize_t{0}, std::ssize(parts)));
  }
  const auto is_accent = [](utf8proc_int32_t code) { return combining_class(code) != 0; };
  for (auto first = codes.begin(); first != codes.end();) {
    first = std::find_if(first, codes.end(), is_accent);
    const auto end = std::find_if_not(first, codes.end(), is_accent);
    if (end - first > 1) {
      std::ranges::stable_sort(first, end, {}, combining_class);
    }
    first = end;
  }
  // The UTF-8 is written over the codes, with a zero after it.
  codes.push_back(0);
  const auto size = utf8proc_reencode(codes.data(), std::ssize(codes) - 1, options);
  return {reinterpret_cast<const char*>(codes.data()), static_cast<std::size_t>(size)};
}

utf8proc_int32_t plain_form(utf8proc_int32_t code) {
  // The soft hyphen, the zero-width space, two marks of direction, the word joiner and the byte
  // order mark. The joiners that shape scripts and emoji stay.
  constexpr std::array kInvisible = {0xad, 0x200b, 0x200e, 0x200f, 0x2060, 0xfeff};
  if (std::ranges::count(kInvisible, code) > 0) {
    return kDropped;
  }
  if (utf8proc_category(code) == UTF8PROC_CATEGORY_ZS) {
    return ' ';
  }
  const utf8proc_int32_t narrow = code - 0xfee0;
  const bool is_full_width = (narrow >= '0' && narrow <= '9') || (narrow >= 'A' && narrow <= 'Z') ||
                             (narrow >= 'a' && narrow <= 'z') || narrow == '.' || narrow == '-';
  return is_full_width ? narrow : code;
}

/// Undoes what a word processor does to apostrophes, quotes and hyphens.
utf8proc_int32_t typed_form(utf8proc_int32_t code) {
  if (code == 0x2018 || code == 0x2019) {
    return '\'';
  }
  if (code == 0x201c || code == 0x201d) {
    return '"';
  }
  return (code >= 0x2010 && code <= 0x2014) || code == 0x2212 ? '-' : code;
}

std::optional<int> take_exponent(TextCursor& cursor) {
  if (!cursor.skip({"e", "E"})) {
    return 0;
  }
  const int sign = cursor.take_minus() ? -1 : 1;
  const std::string_view digits = cursor.take_digits();
  int size = 0;
  const auto error = std::from_chars(digits.data(), digits.data() + digits.size(), size).ec;
  return error == std::errc() && size <= kLargestExponent ? std::optional(sign * size)
                                                          : std::nullopt;
}

/// Removes the marks between thousands, where a decimal mark shows that they are such.
std::string without_thousands(std::string_view number) {
  const std::size_t mark = number.find_last_of(".,");
  if (mark == std::string_view::npos) {
    return std::string(number);
  }
  std::string whole(number.substr(0, mark));
  for (const char between : {number[mark] == '.' ? ',' : '.', ' '}) {
    if (is_grouped(whole, between)) {
      std::erase(whole, between);
    }
  }
  return whole.append(number.substr(mark));
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

std::string ascii_lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return result;
}

std::string_view trimmed(std::string_view text) {
  const auto is_padding = [](char c) { return c == ' ' || c == '\0' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_padding(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_padding(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::string tidied(std::string_view text) {
  if (is_ascii(text)) {
    return std::string(trimmed(text));
  }
  return std::string(trimmed(normalised(replaced_characters(text, plain_form), 0)));
}

std::string standard_spelling(std::string_view text) {
  std::string result = is_ascii(text) ? ascii_lower_case(text)
                                      : normalised(replaced_characters(text, typed_form),
                                                   UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
  const auto both_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
  result.erase(std::unique(result.begin(), result.end(), both_spaces), result.end());
  result = std::string(trimmed(result));
  // Full stops alone are a value: several programs write one for "missing".
  const std::size_t last = result.find_last_not_of(". \t\r\n");
  if (last != std::string::npos) {
    result.resize(last + 1);
  }
  return result;
}

bool is_grouped(std::string_view text, char between) {
  const std::size_t first = text.find(between);
  if (first == 0 || first > kGroupDigits || text.front() == '0' ||
      (text.size() - first) % (kGroupDigits + 1) != 0) {
    return false;
  }
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_between = i % (kGroupDigits + 1) == first;
    if (is_between ? text[i] != between : kDigits.find(text[i]) == std::string_view::npos) {
      return false;
    }
  }
  return true;
}

std::optional<std::string> standard_number(std::string_view text) {
  TextCursor cursor(text);
  const bool negative = cursor.take_minus();
  text = cursor.rest();
  if (text.empty() || text.front() > '9') {
    return std::nullopt;
  }
  const std::string ungrouped = without_thousands(text);
  const bool was_grouped = ungrouped.size() < text.size();
  cursor = TextCursor(ungrouped);
  const std::string_view whole = cursor.take_digits();
  const std::string_view mark = cursor.take_one({".", ","});
  const std::string_view decimals = cursor.take_digits();
  const bool may_be_thousands =
      mark == "," && decimals.size() == 3 && whole != "0" && cursor.rest().empty() && !was_grouped;
  const auto exponent = take_exponent(cursor);
  if (!exponent || !cursor.rest().empty() || whole.size() + decimals.size() == 0 ||
      may_be_thousands || (whole.size() > 1 && whole.front() == '0')) {
    return std::nullopt;
  }
  // With zeros on both sides, the point lands among the digits wherever the exponent moves it.
  const std::string zeros(static_cast<std::size_t>(std::abs(*exponent)) + 1, '0');
  std::string digits = zeros + std::string(whole) + std::string(decimals) + zeros;
  const auto point = static_cast<std::size_t>(std::ssize(zeros) + std::ssize(whole) + *exponent);
  digits.insert(point, 1, '.');
  const std::size_t last = digits.find_last_not_of('0');
  digits.resize(last == point ? point : last + 1);
  digits.erase(0, std::min(digits.find_first_not_of('0'), point - 1));
  return negative && digits != "0" ? '-' + digits : digits;
}

bool looks_numeric(std::string_view text) {
  return text.find_first_of(kDigits) != std::string_view::npos &&
         (text.find_first_not_of("0123456789+-.,:/ ") == std::string_view::npos ||
          standard_number(text).has_value());
}

}  // namespace leakbound
