#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "leakbound/design.h"
#include "leakbound/table.h"

namespace leakbound {

struct LearnOptions {
  /// The column that says whose row it is. A person's rows then stay on one side of the split, and
  /// only one of them is tested.
  std::optional<std::string> id{};
  /// The most groups to release, from 1 to 12. By default, as many as the rows can certify.
  std::optional<std::size_t> max_outputs{};
};

/// Learns a mechanism that keeps the problem's one target predictable from any number of raw
/// columns, and certifies it on rows that it held out. The bound is for new rows from the same
/// population, at the problem's confidence, or 0.95 without one. The same table gives the same
/// mechanism. Throws InputError for kept columns, survey weights and a table of counts.
Design learn(const Table& table, const Problem& problem, const LearnOptions& options = {},
             const DesignOptions& search = {});

}  // namespace leakbound
