#pragma once

#include <optional>
#include <string_view>

#include "coding/decimal.h"

namespace leakbound {

struct WrittenNumber {
  Decimal value;
  /// A currency sign or "%", as a part of the text that was read. It does not scale the value.
  std::string_view unit;
};

/// Reads a number as people and spreadsheets write it. Thousands marks must be in their places, so
/// that most cells can be read with only one of the two decimal marks.
std::optional<WrittenNumber> read_number(std::string_view text, char decimal_mark);

/// 1 for "inf", -1 for "-Infinity" and the like, and otherwise 0.
int infinite_sign(std::string_view text);

}  // namespace leakbound
