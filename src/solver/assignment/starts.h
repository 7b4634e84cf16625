#pragma once

#include <cstddef>
#include <vector>

#include "info/source.h"

namespace leakbound {

/// Lays `masses` end to end and cuts the line into parts in the proportions of `sizes`. The parts
/// hold at most masses.size() + sizes.size() entries in all.
Mixture cut_in_proportion(const Sparse& masses, const std::vector<double>& sizes);

/// Splits the source into parts that are independent of the secret, up to rounding, and that hold
/// at most `most_inputs` inputs each, or four times the number of secret values if that is more.
Mixture neutral_parts(const Source& source, std::size_t most_inputs);

/// A sparse mechanism that is independent of the secret, and whose outputs have these masses.
Mixture independent_mixture(const Source& source, const std::vector<double>& output_mass);

}  // namespace leakbound
