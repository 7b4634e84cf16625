#pragma once

#include <cstddef>
#include <vector>

#include "model/source.h"

namespace leakbound {

/// Lays `masses` end to end and cuts the line into parts in the proportions of `sizes`. The parts
/// hold at most masses.size() + sizes.size() entries in all.
Mixture cut_in_proportion(const Sparse& masses, const std::vector<double>& sizes);

/// Splits `output` into parts that have its lifts, up to rounding, and that hold at most
/// `most_inputs` inputs each, or four times the number of secret values if that is more.
Mixture parts_alike(const Source& source, Sparse output, std::size_t most_inputs);

/// Splits `output` into sparse parts that have its lifts, in the proportions of `sizes`.
Mixture split_alike(const Source& source, const Sparse& output, const std::vector<double>& sizes);

}  // namespace leakbound
