#pragma once

#include <memory>
#include <vector>

#include "solver/core/corners.h"
#include "solver/core/pricer.h"

namespace leakbound {

/// A pricer that searches the whole region, or null when none is in reach.
std::unique_ptr<Pricer> exhaustive_pricer(const Source& source, const Region& region,
                                          Purpose purpose);

/// The pricers that suit a problem, cheapest first.
std::vector<std::unique_ptr<Pricer>> pricers_for(const Source& source, const Regions& regions,
                                                 unsigned threads);

}  // namespace leakbound
