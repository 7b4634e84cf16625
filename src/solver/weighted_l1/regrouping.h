#pragma once

#include <cstddef>

#include "model/source.h"

namespace leakbound {

/// P(u) times the l1 distance of P(S|u) from the prior: what "weighted-l1" bounds.
double weighted_distance(const Source& source, const Sparse& output);

/// What a mixture must fit into.
struct Room {
  std::size_t outputs = 0;
  /// The most weighted distance of each.
  double level = 0;
};

/// Splits the outputs that are above the level, then merges light ones until there is room for all.
/// A merge is chosen by the uncertainty that it adds, plus `penalty` times the distance that it
/// adds above the level. Some outputs may still be above it.
Mixture regrouped(const Source& source, const Mixture& mixture, Room room, double penalty);
/// Roughly the work of regrouping this many outputs.
double regrouping_work(const Source& source, std::size_t outputs);

/// Gathers what the outputs have too much of in a pool, where much of it cancels, and releases the
/// pool through the outputs that are free. Whole outputs join the pool until that fits. The result
/// has room for all, provided that `mixture` as a whole is independent of the secret.
Mixture with_excess_pooled(const Source& source, Mixture mixture, Room room);

}  // namespace leakbound
