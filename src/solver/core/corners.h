#pragma once

#include <cstddef>
#include <vector>

#include "solver/regions/region.h"

namespace leakbound {

/// The lifts of one extreme point of a region, and the divergence charged for it.
struct Corner {
  std::vector<double> lifts;
  double divergence = 0;
};

/// What a list of corners is for.
enum class Purpose {
  kSearch,     ///< Each corner is allowed, and is charged in full.
  kProof,      ///< The corners enclose the region, and charge no more than it does.
  kQuickProof  ///< The same, with fewer corners where their number is a choice.
};

/// Of two secret values the rarer, whose lift is the more precise measure of a posterior.
std::size_t rarer_of_two(const std::vector<double>& prior);

/// The corners of a polytope region, or of any region for a two-valued secret. In that case they
/// come by increasing lift of the rarer value, and Shape::kAverage gives the breakpoints of a
/// piecewise-linear divergence.
std::vector<Corner> corners_of(const Region& region, const std::vector<double>& prior,
                               Purpose purpose);

}  // namespace leakbound
