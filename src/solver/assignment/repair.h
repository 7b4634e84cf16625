#pragma once

#include <cstdint>
#include <vector>

#include "info/source.h"
#include "solver/assignment/layout.h"
#include "solver/assignment/move_costs.h"

namespace leakbound {

/// The share of each input that `mixture` holds.
std::vector<double> placed_shares(const Source& source, const Mixture& mixture);

/// Scales each input's masses so that they sum to its probability. False if one has none.
[[nodiscard]] bool place_exactly(const Source& source, Mixture& mixture);

/// Gives a `share` of every input to `other`, which has the same outputs.
void blend(Mixture& mixture, const Mixture& other, double share);

/// For kAverage and kWeighted: the share to blend in from a mechanism that is independent of the
/// secret, so that `mixture` comes down to the region's level. Zero when it is there already.
double share_to_blend(const Source& source, const Region& region, const Mixture& mixture);

struct Repair {
  const Source& source;
  const Demands& demands;
  const MoveCosts& costs;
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
