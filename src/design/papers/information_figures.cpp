#include "design/papers/figures.h"
#include "leakbound/tradeoff.h"

namespace leakbound {

std::vector<Figure> information_figures() {
  Figure figure{.name = "tradeoff-figure-2",
                .title = "Upper bounds on h0 for a binary symmetric channel (Example 3)",
                .columns = {"theta", "u1_bits", "u2_bits", "h0_bits"}};
  for (int percent = 0; percent <= 50; ++percent) {
    const double theta = percent / 100.0;
    const Matrix joint = {{1 - theta, theta}, {theta, 1 - theta}};
    const ZeroLeakageBounds bounds = zero_leakage_bounds(joint);
    figure.rows.push_back(
        {theta, bounds.u1_bits, bounds.u2_bits, observed_optimum(joint).lower_bits});
  }
  return {figure};
}

}  // namespace leakbound
