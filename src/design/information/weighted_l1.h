#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/source.h"
#include "solver/core/control.h"
#include "solver/regions/region.h"

namespace leakbound {

struct WeightedSolution {
  Mixture mixture;
  /// No mechanism that meets the criterion has a lower H(T|U), in nats.
  double least_uncertainty = 0;
  std::string bound_source;
};

/// Searches for the mixture of least H(T|U) that has at most `max_outputs` outputs, each within
/// the accepted region of a "weighted-l1" criterion. The search is local. It starts from `seeds`
/// among others, which may break the bound or the cap.
WeightedSolution solve_weighted(const Source& source, const Regions& regions,
                                std::size_t max_outputs, const std::vector<Mixture>& seeds,
                                Control& control);

}  // namespace leakbound
