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

std::size_t KernelLookup::row_for(const Cells& cells) const {
  const Cells input(cells.begin(), cells.begin() + std::ssize(spec_.reads));
  const auto found = rows_.find(input);
  if (found == rows_.end()) {
    refuse(input);
  }
  return found->second;
}

void KernelLookup::refuse(const Cells& input) const {
  constexpr std::string_view kWayOut = "design again on a table that has it";
  for (std::size_t column = 0; column < input.size(); ++column) {
    const auto has_value = [&](const KernelRow& row) { return row.input[column] == input[column]; };
    if (std::none_of(spec_.kernel.begin(), spec_.kernel.end(), has_value)) {
      throw InputError(fmt::format("the mechanism has never seen the value {} in column {}; {}",
                                   in_quotes(input[column]), in_quotes(spec_.reads[column]),
                                   kWayOut));
    }
  }
  throw InputError(fmt::format("the mechanism has never seen the combination {} in columns {}; {}",
                               describe_cells(input), describe_cells(spec_.reads), kWayOut));
}

}  // namespace leakbound
