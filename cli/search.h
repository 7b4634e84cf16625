#pragma once

#include <optional>

#include "leakbound/audit.h"
#include "leakbound/design.h"
#include "problem_flags.h"

namespace leakbound::cli {

struct Found {
  Design design;
  /// For the inverse question.
  std::optional<double> epsilon_lower_bound;
  /// What the useful columns reveal as they stand.
  Inspection before;
  /// What `design.loss` measures, when there is one.
  LossKind loss = LossKind::kChanged;
};

/// Designs, with progress on standard error and with Ctrl-C ending the search early.
Found search(const Counts& counts, const DesignRequest& request, unsigned threads);

/// What the useful columns of `spec` reveal as they stand, measured as its audit is.
Inspection inspect_before(const Counts& counts, const MechanismSpec& spec);

}  // namespace leakbound::cli
