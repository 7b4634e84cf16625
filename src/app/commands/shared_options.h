#pragma once

#include <utility>
#include <vector>

#include "app/options/arguments.h"

namespace leakbound::app {

inline Option output_option(const char* help) { return {"output", takes::output(), help}; }

inline Option partition_option() {
  return {"partition-by", takes::columns(),
          "For Parquet: write a folder, partitioned by these columns"};
}

inline Option curve_points_option() {
  return {"curve-points", takes::whole(),
          "The points on the report's curve, or 0 for none; by size"};
}

/// The groups of a command that designs: its own, those of the problem, and then the rest.
inline std::vector<OptionGroup> around(OptionGroup own, std::vector<OptionGroup> middle,
                                       const std::vector<OptionGroup>& rest) {
  middle.insert(middle.begin(), std::move(own));
  middle.insert(middle.end(), rest.begin(), rest.end());
  return middle;
}

/// The first example of each command that needs a mechanism.
inline constexpr const char* kDesignExample =
    "leakbound design examples/staff.csv --secret sex --useful job --epsilon 0.1 -o mechanism.json";

}  // namespace leakbound::app
