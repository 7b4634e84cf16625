// The search for a population's mechanism aims at these same sets. The check works them out again
// from the counts, so a search cannot weaken them, but nothing else would catch a fault in them.
#pragma once

#include <cstdint>
#include <vector>

#include "certify/mean_limits.h"
#include "certify/sample.h"

namespace leakbound::certify {

/// A division of the inputs into groups. A group's chance is known better than the sum of its
/// members' limits would tell.
struct Grouping {
  std::vector<std::uint32_t> group_of;
  std::vector<std::vector<Limits>> chances;  ///< P(g|s), by s and then g
};

/// The populations whose chances lie within all these limits. Only people whose secret value is in
/// the sample, and whose input the mechanism takes, are counted.
struct ConfidenceSet {
  std::vector<Limits> prior;                ///< P(s)
  std::vector<std::vector<Limits>> inputs;  ///< P(x|s), by s and then x
  /// By the cells of each useful column. With only one, there is one group of all the inputs.
  std::vector<Grouping> groupings;
};

/// One set for each sample. With probability `confidence` or more, each holds its true population.
/// They depend on no kernel, so a kernel may be chosen with the same rows in view.
std::vector<ConfidenceSet> confidence_sets(const std::vector<Sample>& samples, double confidence);

/// Limits on the shares that parts within these limits have of their sum.
std::vector<Limits> as_shares(const std::vector<Limits>& parts);

}  // namespace leakbound::certify
