// Cells such as "90+" and "<1", which publishers write in place of the extreme numbers of a column.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "coding/numbers.h"

namespace leakbound {

struct OpenEnd {
  /// What should be a number.
  std::string limit;
  bool is_above = false;
  bool includes_limit = false;

  /// Whether some of it lies on each side of an edge. `value` is the limit as a number.
  [[nodiscard]] bool is_cut_by(const Decimal& edge, const Decimal& value) const {
    return is_above ? value < edge : edge < value || (includes_limit && edge == value);
  }
};

std::optional<OpenEnd> read_open_end(std::string_view cell);

}  // namespace leakbound
