#include "methods/representation/race.h"

#include <cmath>

namespace leakbound::representation {

void Race::start() {
  ++runs_;
  for (double& swiftness : swiftness_) {
    // Strictly between 0 and 1. The standard fixes the generator's output, but not that of its
    // distributions.
    const double uniform = (static_cast<double>(random_() >> 12U) + 0.5) * 0x1p-52;
    swiftness = -1 / std::log(uniform);
  }
}

std::vector<std::uint32_t> Race::run(const std::vector<Sparse>& rows) {
  start();
  std::vector<std::uint32_t> winners(rows.size());
  for (std::size_t s = 0; s < rows.size(); ++s) {
    double fastest = -1;
    for (const auto& [y, chance] : rows[s]) {
      if (const double speed = chance * swiftness_[y]; speed > fastest) {
        fastest = speed;
        winners[s] = y;
      }
    }
  }
  return winners;
}

double Race::work(std::size_t cells) const {
  return 300 + 15 * static_cast<double>(swiftness_.size()) + 2 * static_cast<double>(cells);
}

}  // namespace leakbound::representation
