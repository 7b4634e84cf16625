#pragma once

#include <cstdint>
#include <vector>

#include "model/source.h"
#include "solver/assignment/move_costs.h"
#include "solver/assignment/variables.h"
#include "solver/core/control.h"

namespace leakbound {

struct Repair {
  const Source& source;
  const Demands& demands;
  const MoveCosts& costs;
  Budget& budget;
  /// A rise in expected cost that is not worth avoiding.
  double negligible_cost = 0;
  /// How far past the least change to go. Raise it when a repair did not suffice.
  double boldness = 1;
};

/// Brings outputs that narrowly break a per-output region back inside it, without a forbidden
/// move. Each is merged into a larger output or diluted with a small share of every input,
/// whichever costs less. False when neither can be done.
[[nodiscard]] bool repair_outputs(const Repair& repair, const std::vector<std::uint32_t>& failing,
                                  Mixture& mixture);

}  // namespace leakbound
