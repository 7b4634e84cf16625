#include "release/multinomial.h"

#include <algorithm>
#include <numeric>

#include "leakbound/mechanism_spec.h"
#include "release/binomial.h"

namespace leakbound {

// Each row has a uniform 52-bit value, and each weight owns a run of values. The values are
// revealed one bit at a time, for all rows together: a fair binomial says how many lie in the lower
// half of a range. A range within one run needs no more bits.
std::vector<std::uint64_t> draw_multinomial(std::uint64_t rows,
                                            const std::vector<std::uint64_t>& weights,
                                            RandomStream& random) {
  struct Range {
    std::uint64_t first;
    std::uint64_t size;
    std::uint64_t rows;
  };
  std::vector<std::uint64_t> run_ends(weights.size());
  std::partial_sum(weights.begin(), weights.end(), run_ends.begin());
  std::vector<std::uint64_t> drawn(weights.size());
  std::vector<Range> open = {{0, kKernelDenominator, rows}};
  while (!open.empty()) {
    const Range range = open.back();
    open.pop_back();
    const auto run_end = std::upper_bound(run_ends.begin(), run_ends.end(), range.first);
    if (range.rows == 0 || range.first + range.size <= *run_end) {
      drawn[run_end - run_ends.begin()] += range.rows;
      continue;
    }
    const std::uint64_t half = range.size / 2;
    const std::uint64_t lower = draw_heads(range.rows, random);
    open.push_back({range.first, half, lower});
    open.push_back({range.first + half, half, range.rows - lower});
  }
  return drawn;
}

}  // namespace leakbound
