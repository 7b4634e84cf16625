#pragma once

#include <cstddef>
#include <vector>

#include "leakbound/criterion.h"

namespace leakbound {

/// `criterion` at another epsilon. Separate lower and upper bounds keep their ratio to it.
Criterion at_epsilon(Criterion criterion, double epsilon);

/// The least number of three significant digits that is above `value`, which is positive.
double tidied_up(double value);

/// `points` rising epsilons from 0 to `end`, in as few digits as keep them well apart.
std::vector<double> spaced_epsilons(const Criterion& criterion, double end, std::size_t points);

}  // namespace leakbound
