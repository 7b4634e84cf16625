#include "release/kernel_lookup.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound {

KernelLookup::KernelLookup(const MechanismSpec& spec) : spec_(spec) {
  for (std::size_t row = 0; row < spec.kernel.size(); ++row) {
    rows_.emplace(spec.kernel[row].input, row);
  }
}

Cells KernelLookup::input_of(const Cells& cells) const {
  return {cells.begin(), cells.begin() + std::ssize(spec_.reads)};
}

std::optional<std::size_t> KernelLookup::find(const Cells& cells) const {
  const auto found = rows_.find(input_of(cells));
  return found == rows_.end() ? std::nullopt : std::optional(found->second);
}

std::size_t KernelLookup::row_for(const Cells& cells) const {
  if (const auto row = find(cells)) {
    return *row;
  }
  throw InputError(describe_unseen(cells));
}

std::string KernelLookup::describe_unseen(const Cells& cells) const {
  constexpr std::string_view kWayOut = "design again on a table that has it";
  const Cells input = input_of(cells);
  for (std::size_t column = 0; column < input.size(); ++column) {
    const auto has_value = [&](const KernelRow& row) { return row.input[column] == input[column]; };
    if (std::none_of(spec_.kernel.begin(), spec_.kernel.end(), has_value)) {
      return fmt::format("the mechanism has never seen the value {} in column {}; {}",
                         in_quotes(input[column]), in_quotes(spec_.reads[column]), kWayOut);
    }
  }
  return fmt::format("the mechanism has never seen the combination {} in columns {}; {}",
                     describe_cells(input), describe_cells(spec_.reads), kWayOut);
}

}  // namespace leakbound
