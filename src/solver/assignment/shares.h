#pragma once

#include <vector>

#include "model/source.h"
#include "solver/regions/region.h"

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

}  // namespace leakbound
