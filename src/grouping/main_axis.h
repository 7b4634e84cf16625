#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/mixing.h"
#include "grouping/points.h"

namespace leakbound {

/// Finds the direction in which some rows differ most, by power iteration from a random start. Each
/// category counts as a direction of its own.
class MainAxis {
 public:
  explicit MainAxis(const Points& points);

  /// Where each of `rows` lies along the axis. Fewer `steps` leave more of the random start. The
  /// result lasts until the next call.
  std::span<const float> places(std::span<const std::uint32_t> rows, int steps,
                                SearchRandom& random);

 private:
  void centre();
  void step(std::span<const std::uint32_t> rows);

  const Points& points_;
  /// The axis: a number for each byte of each column. Between calls, all are zero.
  std::vector<float> weights_;
  std::vector<float> places_;
};

}  // namespace leakbound
