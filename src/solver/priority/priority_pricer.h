#pragma once

#include <memory>

#include "solver/master/column_generation.h"
#include "solver/priority/parts.h"

namespace leakbound {

/// The pricer for a bound on mutual information, whose master has the priority as its side limit.
/// `source` must outlive it.
std::unique_ptr<Pricer> priority_pricer(const PrioritySource& source, const Regions& regions,
                                        unsigned threads);

/// What branch and bound proves at that master's prices. `hints` receives what the search missed.
Bound bound_with_priority(const PrioritySource& source, const Region& stated, const Prices& prices,
                          Budget& budget, Mixture& hints);

}  // namespace leakbound
