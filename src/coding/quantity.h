// Reading a column as amounts without being told how it is written, for searches that need only
// their order. Bins need exact values and refuse what is in doubt, and use notation.h.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/texts.h"
#include "leakbound/coding.h"

namespace leakbound {

struct QuantityFormat {
  /// "number", "date" or "time".
  std::string kind;
  char decimal_mark = '.';
  std::string date_order{};

  /// A finite number, the days since 1970, or the seconds since midnight. A learned mechanism
  /// depends on this, so a cell that it reads must be read alike in every later version.
  [[nodiscard]] std::optional<double> read(std::string_view cell) const;
};

struct DetectedFormat {
  /// Absent unless one format reads more than half of the values.
  std::optional<QuantityFormat> format{};
  /// Whether another reads as many, and some of them otherwise, as with 01/02/2020.
  bool is_in_doubt = false;
};

/// `rules` may settle the decimal mark and the order of dates.
DetectedFormat detect_format(const Texts& values, const CodingRules& rules);

}  // namespace leakbound
