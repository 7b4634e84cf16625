#pragma once

#include <cstdint>
#include <vector>

#include "model/source.h"

namespace leakbound {

/// With a two-valued secret, a posterior is a point on a line: the lift of the rarer value.
struct Line {
  explicit Line(const Source& source);

  std::size_t rare;
  std::vector<double> position;      ///< Of each input.
  std::vector<std::uint32_t> order;  ///< The inputs by increasing position.
};

/// Divides `part` into single inputs and pairs that all lie where `part` does on average, at least
/// entropy. Pairing the nearest input on one side with the furthest on the other achieves that.
Mixture match_pairs(const Line& line, const Sparse& part);

}  // namespace leakbound
