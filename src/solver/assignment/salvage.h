#pragma once

#include "model/source.h"
#include "solver/assignment/program.h"
#include "solver/core/control.h"

namespace leakbound {

/// As much of `output` as lies within the accepted region.
Sparse trimmed(const Source& source, const Regions& regions, const Sparse& output, Budget& budget);

/// Makes a mixture that meets `demands` out of one that only nearly does. Each output is trimmed
/// until it fits. What is trimmed forms a pool, which takes an equal share from all outputs until
/// it fits too, and then goes where `independent` would put it.
///
/// `independent` meets the demands and leaks nothing. Outputs that `budget` does not reach join the
/// pool whole. Under kAverage and kWeighted only the outputs' masses are put right.
Mixture salvaged(const Source& source, const Demands& demands, Mixture mixture,
                 const Mixture& independent, Budget& budget);

}  // namespace leakbound
