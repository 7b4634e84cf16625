#include "table/arrow/value_style.h"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace leakbound {
namespace {

/// Appends the number whose digits are `first` and `rest`, with the point `exponent` places after
/// the first.
void append_plain(char first, std::string_view rest, int exponent, const ValueStyle& style,
                  std::string& text) {
  if (exponent < 0) {
    text.append({'0', style.decimal_mark}).append(static_cast<std::size_t>(-exponent - 1), '0');
    text.append(1, first).append(rest);
    return;
  }
  const auto whole = static_cast<std::size_t>(exponent);
  text.append(1, first).append(rest.substr(0, whole));
  if (rest.size() > whole) {
    text.append(1, style.decimal_mark).append(rest.substr(whole));
    return;
  }
  text.append(whole - rest.size(), '0');
  if (style.marks_whole) {
    text.append({style.decimal_mark, '0'});
  }
}

template <typename Float>
void append(Float value, ValueStyle::PlainRange plain, const ValueStyle& style, std::string& text) {
  if (std::isnan(value)) {
    text += style.not_a_number;
    return;
  }
  // Rounding leaves -0.0 beside 0.0, and they are one value.
  text += value < 0 ? "-" : "";
  const Float size = std::abs(value);
  if (std::isinf(size)) {
    text += "inf";
    return;
  }
  std::array<char, 32> buffer{};
  const char* const end =
      std::to_chars(buffer.begin(), buffer.end(), size, std::chars_format::scientific).ptr;
  // As in 1.25e-07, or 1e+00.
  const std::string_view written(buffer.data(), end);
  const std::size_t e = written.find('e');
  const std::string_view rest = e > 1 ? written.substr(2, e - 2) : "";
  std::string_view power = written.substr(e + 2);
  if (size == 0 || (double{size} >= plain.least && double{size} < plain.beyond)) {
    int exponent = 0;
    std::from_chars(power.data(), power.data() + power.size(), exponent);
    append_plain(written[0], rest, written[e + 1] == '-' ? -exponent : exponent, style, text);
    return;
  }
  if (!style.pads_exponent && power.starts_with('0')) {
    power.remove_prefix(1);
  }
  text.append(1, written[0]).append(rest.empty() ? 0 : 1, style.decimal_mark).append(rest);
  text.append(written.substr(e, 2)).append(power);
}

}  // namespace

ValueStyle style_of(std::string_view library) {
  if (library == "pandas") {
    return {.doubles = {1e-4, 1e16},
            .singles = {1e-4, 1e6},
            .pads_exponent = true,
            .not_a_number = "",
            .yes = "True",
            .no = "False"};
  }
  if (library == "polars") {
    return {.doubles = {1e-5, 1e16}, .singles = {1e-6F, 1e13F}, .not_a_number = "NaN"};
  }
  if (library == "duckdb") {
    return {.doubles = {1e-4, 1e16}, .singles = {1e-4F, 1e16F}, .pads_exponent = true};
  }
  return {.doubles = {1e-6, 1e10}, .singles = {1e-6F, 1e10F}, .marks_whole = false};
}

ValueStyle for_ids(ValueStyle style) {
  style.doubles = style.singles = {0, std::numeric_limits<double>::infinity()};
  style.marks_whole = false;
  style.not_a_number = "";
  return style;
}

void append_float(double value, const ValueStyle& style, std::string& text) {
  append(value, style.doubles, style, text);
}

void append_float(float value, const ValueStyle& style, std::string& text) {
  append(value, style.singles, style, text);
}

}  // namespace leakbound
