#pragma once

#include <optional>

#include "arguments.h"
#include "leakbound/design.h"
#include "leakbound/problem.h"

namespace leakbound::cli {

/// All that the flags say about a design.
struct DesignRequest {
  Problem problem;
  /// For the inverse question: the bits to keep, or the most expected loss.
  std::optional<double> goal;
  DesignOptions options;
};

/// Validates the request too, so that a mistake is found before the table is read.
DesignRequest read_problem_flags(const Arguments& arguments);

}  // namespace leakbound::cli
