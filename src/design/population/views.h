#pragma once

#include <cstdint>
#include <vector>

#include "model/numbered_counts.h"
#include "solver/regions/region.h"

namespace leakbound::population {

struct Range {
  double low = 0;
  double high = 0;
};

/// Groups of inputs, whose chances have ranges of their own.
struct Grouping {
  std::vector<std::uint32_t> group_of;
  std::vector<std::vector<Range>> chances;  ///< P(g|s), by s and then g
};

/// The distributions that the confidence leaves possible for one bound, under one weighting.
struct View {
  Regions regions;
  std::vector<Range> prior;                ///< P(s)
  std::vector<std::vector<Range>> inputs;  ///< P(x|s), by s and then x
  /// All views divide the inputs in the same ways.
  std::vector<Grouping> groupings{};
};

/// One for each secret that is bounded, each value of the given columns and each weighting. Inputs
/// are numbered as in `numbered`. Throws InputError when the table cannot give them.
std::vector<View> views_of(const Counts& counts, const Problem& problem,
                           const NumberedCounts& numbered);

/// All that a criterion sees of one output: in each view and for each secret value, a lower and
/// then an upper limit on P(u|s). Adding two outputs' profiles gives limits for their merger.
using Profile = std::vector<double>;

/// A linear demand: the product with a profile may not be positive.
using Cut = std::vector<double>;

double dot(const std::vector<double>& a, const std::vector<double>& b);
void add_scaled(std::vector<double>& sum, const std::vector<double>& term, double factor);

/// Demands that `profile` breaks, and that every profile meets whose output lies in `which` of each
/// view's regions under all its distributions. None if it is such a profile itself.
std::vector<Cut> cuts_against(const Profile& profile, Region Regions::*which,
                              const std::vector<View>& views);

}  // namespace leakbound::population
