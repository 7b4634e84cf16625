#pragma once

#include "leakbound/curve.h"

namespace leakbound {

/// Adds to the notes of a finished curve what a reader could wrongly take it to promise.
void add_caveats(Curve& curve);

}  // namespace leakbound
