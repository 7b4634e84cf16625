#pragma once

#include <cstddef>
#include <string>

#include "model/source.h"
#include "solver/regions/region.h"

namespace leakbound {

struct UncertaintyBound {
  double nats = 0;
  std::string source;
};

/// A lower bound on H(T|U) over the mechanisms with at most `max_outputs` outputs in `stated`.
UncertaintyBound least_weighted_uncertainty(const Source& source, const Region& stated,
                                            std::size_t max_outputs);

}  // namespace leakbound
