#pragma once

#include <vector>

#include "design/population/views.h"
#include "model/numbered_counts.h"
#include "solver/assignment/move_costs.h"
#include "solver/core/control.h"

namespace leakbound::population {

/// What a search is for, whatever the criterion. Everything must outlive the search.
struct Setting {
  const Problem& problem;
  const NumberedCounts& numbered;
  const std::vector<View>& views;
  /// Null for information utility.
  const MoveCosts* costs;
};

/// A mixture that meets the criterion under all the views' distributions, as
/// far as floating point can tell. With costs, output v is useful value v, and forbidden moves are
/// used only when the search found no way around them.
/// Any cap on outputs is ignored, and "weighted-l1" needs costs.
///
/// `trail` has the columns that each block ended with at a bound that was no looser, if there was
/// such a search. It is given the new ones.
Mixture search(const Setting& setting, const Criterion& criterion, Control& control,
               std::vector<std::vector<std::vector<double>>>* trail = nullptr);

}  // namespace leakbound::population
