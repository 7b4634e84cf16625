#pragma once

#include <array>
#include <memory>
#include <vector>

#include "solver/search/solve.h"

namespace leakbound {

struct KeptStrata;

/// What a design leaves for the next design of the same problem, whose bound must be no tighter.
/// Everything that was allowed is then still allowed, so each search can go on from the last.
struct Trail {
  /// Whether more designs will follow, so that it pays to remember each search within kept cells.
  bool is_series = false;
  /// Only the figures are wanted. Each mechanism is still certified, but its groups have no labels
  /// and do not pair values that look alike, which on a large table is most of the work.
  bool is_draft = false;
  SolverTrail solver;
  /// For "weighted-l1": the searches for its two "l1" seeds.
  std::array<SolverTrail, 2> seeds;
  /// The last answer of the search for "weighted-l1" or for a priority.
  Mixture mixture;
  /// The same for accuracy, in the solver's own terms.
  Mixture moves;
  /// For a population: the columns of each block's kernel.
  std::vector<std::vector<std::vector<double>>> kernels;
  std::shared_ptr<KeptStrata> strata;
};

}  // namespace leakbound
