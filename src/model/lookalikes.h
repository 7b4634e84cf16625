#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/message.h"
#include "leakbound/table.h"

namespace leakbound {

/// Two cells of a column that may be one value.
struct LookalikePair {
  /// The one with less weight, which is likelier to be the slip.
  std::string rarer;
  /// Names both, and the option that settles it.
  Message message;
};

/// The first pair in a column, of the kinds that `table` refuses.
std::optional<LookalikePair> find_lookalikes(const Counts& counts, std::size_t column,
                                             const Table& table);

/// What lookalikes share. It is for comparing, not for showing.
std::string standard_form(std::string_view cell);

}  // namespace leakbound
