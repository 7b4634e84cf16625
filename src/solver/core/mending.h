#pragma once

#include <cstdint>
#include <vector>

#include "model/source.h"
#include "solver/regions/region.h"

namespace leakbound {

/// Rescales each input's masses to sum to its probability, as rounding to a kernel will. An input
/// that has no output gets one of its own.
Mixture with_exact_marginal(const Source& source, Mixture mixture);

/// The outputs that lie outside the region, as far as floating point can tell.
std::vector<std::uint32_t> outputs_outside(const Source& source, const Region& region,
                                           const Mixture& mixture);

/// Merges each failing output into another, at little loss. With `any_partner` it takes the
/// heaviest output of all, which dilutes most. Merging never raises a convex criterion.
Mixture with_failures_merged(const Source& source, const Region& region, Mixture mixture,
                             const std::vector<std::uint32_t>& failing, bool any_partner);

/// Moves this share of every output to where it says nothing: into one new output, or with
/// `keep_outputs` spread over the old ones.
Mixture diluted(const Source& source, Mixture mixture, double share, bool keep_outputs);

}  // namespace leakbound
