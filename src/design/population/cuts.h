#pragma once

#include <vector>

#include "design/population/views.h"
#include "solver/regions/region.h"

namespace leakbound::population {

/// All that a criterion sees of one output: in each view and for each secret value, a lower and
/// then an upper limit on P(u|s). Adding two outputs' profiles gives limits for their merger.
using Profile = std::vector<double>;

/// A linear demand: the product with a profile may not be positive.
using Cut = std::vector<double>;

double dot(const std::vector<double>& a, const std::vector<double>& b);
void add_scaled(std::vector<double>& sum, const std::vector<double>& term, double factor);

/// Demands that `profile` breaks, and that every profile meets whose output lies in the per-output
/// `region` under all the views' distributions. None if it is such a profile itself. A curved
/// region needs views that are exact.
std::vector<Cut> cuts_against(const Profile& profile, const Region& region,
                              const std::vector<View>& views);

}  // namespace leakbound::population
