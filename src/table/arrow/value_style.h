#pragma once

#include <string>
#include <string_view>

namespace leakbound {

/// How a library writes floats and booleans in a CSV file. A frame's cells are spelled in the style
/// of its library, so that it and its CSV file give one mechanism.
struct ValueStyle {
  /// Floats of a size in [least, beyond) have no exponent.
  struct PlainRange {
    double least;
    double beyond;
  };

  PlainRange doubles;
  PlainRange singles;
  /// Whether a whole number ends in ".0".
  bool marks_whole = true;
  /// Whether an exponent has at least two digits.
  bool pads_exponent = false;
  std::string_view not_a_number = "nan";
  std::string_view yes = "true";
  std::string_view no = "false";
  char decimal_mark = '.';
};

/// For "pandas", "polars" or "duckdb". Any other name gives Arrow's own.
ValueStyle style_of(std::string_view library);

/// `style`, with whole floats written as integers are: a keyed draw depends on its id's text.
ValueStyle for_ids(ValueStyle style);

/// Appends the fewest digits that read back as `value`.
void append_float(double value, const ValueStyle& style, std::string& text);
void append_float(float value, const ValueStyle& style, std::string& text);

}  // namespace leakbound
