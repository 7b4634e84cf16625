#include "solver/assignment/shares.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace leakbound {

std::vector<double> placed_shares(const Source& source, const Mixture& mixture) {
  std::vector<double> shares(source.inputs());
  for (const auto& output : mixture) {
    for (const auto& [x, mass] : output) {
      shares[x] += mass / source.mass[x];
    }
  }
  return shares;
}

bool place_exactly(const Source& source, Mixture& mixture) {
  const std::vector<double> shares = placed_shares(source, mixture);
  for (auto& output : mixture) {
    for (auto& [x, mass] : output) {
      mass /= shares[x];
    }
  }
  return std::all_of(shares.begin(), shares.end(),
                     [](double share) { return share > 0 && std::isfinite(share); });
}

void blend(Mixture& mixture, const Mixture& other, double share) {
  for (std::size_t v = 0; v < mixture.size(); ++v) {
    mixture[v] = added(scaled(std::move(mixture[v]), 1 - share), scaled(other[v], share));
  }
}

// Both measures are convex in the kernel, and zero for an independent mechanism.
double share_to_blend(const Source& source, const Region& region, const Mixture& mixture) {
  double measure = 0;
  for (const auto& output : mixture) {
    const double part =
        output.empty()
            ? 0
            : sum(output) * region.divergence_of(lifts_of(source, output), source.secret_prior);
    measure = region.shape == Region::Shape::kAverage ? measure + part : std::max(measure, part);
  }
  return measure > region.level ? 1 - region.level / measure : 0;
}

}  // namespace leakbound
