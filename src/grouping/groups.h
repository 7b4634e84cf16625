// Forms groups of similar rows whose mixes of secrets meet a bound. docs/groups.md has the method.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "grouping/exchange.h"
#include "leakbound/design.h"

namespace leakbound {

struct FormedGroups {
  /// The group of each row, for one set of rows after another. Groups are numbered from zero.
  std::vector<std::uint32_t> groups;
  std::size_t count = 0;
  /// Whether the time limit or `should_stop` ended the search. The groups still meet the bound.
  bool cut_short = false;
};

/// Has other machines call solve_packed_part() on each part, and gives the results in order.
using SolveElsewhere = std::function<std::vector<std::string>(const std::vector<std::string>&)>;

/// Each set has its rows in order of their secret, and a plan. Unless the search is cut
/// short, the same sets and effort give the same groups, on any number of threads or machines.
FormedGroups form_groups(std::span<const GroupingRows> sets, std::span<const ShapePlan> plans,
                         const DesignOptions& options, const SolveElsewhere& elsewhere = {});

}  // namespace leakbound
