// Cells such as "90+" and "<1", which publishers write in place of the extreme numbers of a column.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace leakbound {

struct OpenEnd {
  /// What should be a number.
  std::string limit;
  bool is_above = false;
  bool includes_limit = false;
};

std::optional<OpenEnd> read_open_end(std::string_view cell);

}  // namespace leakbound
