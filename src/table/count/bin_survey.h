#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "coding/bin_limits.h"
#include "table/read/open_table.h"

namespace leakbound {

struct SurveyedBins {
  std::map<std::string, BinLimits> limits;
  /// For a column in quantiles: the pairs of neighbouring values between which it may be cut.
  std::map<std::string, std::vector<std::pair<double, double>>> gaps;
};

/// Finds the limits on which the bins of `rules`, and the warnings about them, depend. `samples`
/// has some cells of each binned column. It reads the table once, and usually once more for
/// quantiles. It finds nothing if a number is too large or too small for a double.
std::optional<SurveyedBins> survey_bins(const OpenTable& file, const CodingRules& rules,
                                        const std::map<std::string, Cells>& samples);

}  // namespace leakbound
