#pragma once

#include <cstddef>
#include <vector>

#include "leakbound/watchdog.h"
#include "model/source.h"

namespace leakbound::watchdog {

using Group = Groups::value_type;

/// 0, 1 and so on, for each input.
Group all_values(const Source& source);

/// Each value alone.
Groups singles_of(const Group& values);

/// The inputs of positive mass by decreasing `risk`, and by index where that is equal.
Group by_decreasing(const Source& source, const std::vector<double>& risk);

/// Every input of positive mass alone, except that those of `merged` form one last group.
Groups with_merged(const Source& source, Group merged);

Sparse output_of(const Source& source, const Group& group);
Mixture mixture_of(const Source& source, const Groups& groups);

Merging measure(const Source& source, const Groups& groups, double alpha);

}  // namespace leakbound::watchdog
