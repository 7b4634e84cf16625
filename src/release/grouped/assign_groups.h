#pragma once

#include <cstddef>
#include <optional>

#include "base/message.h"
#include "grouping/groups.h"
#include "leakbound/design.h"
#include "release/grouped/held_table.h"

namespace leakbound {

struct AssignedGroups {
  Codes group_of;
  std::size_t count = 0;
  bool cut_short = false;
  /// Present when the bound forced groups that are much larger than was asked.
  std::optional<Message> warning{};
};

/// Gives each row a group. What the groups hold depends on neither the order of the rows nor the
/// threads, and the same table always gets the same groups. `asked` is the bound as the user gave
/// it. Throws InputError when the rows are too few, or cannot be divided within the bound.
AssignedGroups assign_groups(const HeldTable& table, const Criterion& asked, std::size_t least_size,
                             const DesignOptions& search, const SolveElsewhere& elsewhere);

}  // namespace leakbound
