#pragma once

#include <vector>

#include "model/source.h"

namespace leakbound::chi2 {

/// The principal inertia components of the secret and the input, largest first.
std::vector<double> components_of(const Source& source);

/// Proposition 5's bound, for a source of this many useful values.
double information_bound(const std::vector<double>& components, std::size_t useful_values,
                         double epsilon);

}  // namespace leakbound::chi2
