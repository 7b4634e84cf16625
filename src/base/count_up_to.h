#pragma once

#include <cstddef>
#include <vector>

namespace leakbound {

/// How many of the rising `limits` are at most `value`. Unlike std::upper_bound, it has no
/// branch to mispredict.
template <typename Number>
std::size_t count_up_to(const std::vector<Number>& limits, Number value) {
  std::size_t first = 0;
  std::size_t size = limits.size();
  for (; size > 1; size -= size / 2) {
    first += limits[first + size / 2] <= value ? size / 2 : 0;
  }
  return first + (size == 1 && limits[first] <= value ? 1 : 0);
}

}  // namespace leakbound
