#pragma once

#include <vector>

#include "design/encoding.h"

namespace leakbound::population {

struct Range {
  double low = 0;
  double high = 0;
};

/// The distributions that one weighting of the rows leaves possible. Without a confidence there is
/// just one, and each range is a point.
struct View {
  std::vector<Range> prior;                ///< P(s)
  std::vector<std::vector<Range>> inputs;  ///< P(x|s), by s and then x
};

/// The rows as they stand, then under the survey weights if there are any. Secret values and inputs
/// are numbered as in `encoding`. Throws InputError when the table cannot give them.
std::vector<View> views_of(const Counts& counts, const Problem& problem, const Encoding& encoding);

}  // namespace leakbound::population
