#pragma once

#include "model/criterion_traits.h"
#include "solver/regions/region.h"

namespace leakbound {

/// How far inside its bound a design aims, in units of lift. Rounding a kernel to integer weights
/// moves the lifts of output u by at most about 2^-52 / P(u), and usually by far less.
inline constexpr double kDesignMargin = 1e-10;

/// The region of a canonical criterion, shrunk by `margin` wherever the bound must hold exactly.
/// A bound of zero gives a point, whatever the criterion.
Region region_of(const Criterion& criterion, double margin);

Regions regions_of(const Criterion& criterion, double margin = kDesignMargin);

}  // namespace leakbound
