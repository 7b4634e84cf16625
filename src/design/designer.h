#pragma once

#include "leakbound/design.h"
#include "model/numbered_counts.h"
#include "solver/core/control.h"

namespace leakbound {

struct Trail;

/// What releasing all that the mechanism reads would keep: I(T;K,Y), or I(T;K,Y,S).
double most_information_bits(const Counts& counts, const Problem& problem);

/// design(), for a valid problem whose counts are coded.
Design design_coded(const Counts& counts, const Problem& problem, Control& control,
                    Trail* trail = nullptr);

/// The same, without kept columns, for a caller that solves one problem at several bounds.
Design design_numbered(const Counts& counts, const Problem& problem, const NumberedCounts& numbered,
                       Control& control, Trail* trail = nullptr);

}  // namespace leakbound
