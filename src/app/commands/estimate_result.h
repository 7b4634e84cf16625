#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/host/host.h"
#include "app/results/record.h"
#include "leakbound/estimate.h"

namespace leakbound::app {

struct Estimated {
  Estimate estimate;
  Codebook book;
  double confidence = 0;
  /// Absent when no table was asked for. It holds no path when the table stayed in memory.
  std::optional<std::optional<std::string>> output{};
};

Record<Estimated> estimate_record();
std::string describe_estimate(const Host& host, const Estimated& estimated);
std::vector<Message> estimate_warnings(const Estimated& estimated);

}  // namespace leakbound::app
