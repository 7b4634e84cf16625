#include "solver/core/pricer.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace leakbound {

double stakes(const Source& source) {
  const double information = target_entropy(source) - uncertainty(source, identity_mixture(source));
  return std::clamp(information, 1e-6, 1.0);
}

double reduced_cost(const Source& source, const Region& region, const Prices& prices,
                    const Sparse& posterior) {
  double cost = uncertainty(source, posterior) - dot(posterior, prices.inputs);
  if (prices.leakage > 0) {
    cost += prices.leakage * region.divergence_of(lifts_of(source, posterior), source.secret_prior);
  }
  return cost;
}

std::uint64_t key_of(const Sparse& posterior, unsigned bits) {
  const unsigned dropped = 52 - bits;
  std::uint64_t key = 1;
  for (const auto& [x, share] : posterior) {
    for (const std::uint64_t word :
         {std::uint64_t{x},
          (std::bit_cast<std::uint64_t>(share) + (std::uint64_t{1} << dropped) / 2) >> dropped}) {
      key = (key ^ word) * 0x9E3779B97F4A7C15U;
      key ^= key >> 29U;
    }
  }
  return key;
}

double capacity_of(const Source& source, const Sparse& posterior) {
  double capacity = HUGE_VAL;
  for (const auto& [x, share] : posterior) {
    capacity = std::min(capacity, source.mass[x] / share);
  }
  return capacity;
}

double mean_divergence(const Source& source, const Region& region, const Mixture& mixture) {
  double mean = 0;
  for (const Sparse& output : mixture) {
    mean += sum(output) * region.divergence_of(lifts_of(source, output), source.secret_prior);
  }
  return mean;
}

bool is_accepted(const Source& source, const Region& region, const Mixture& mixture) {
  if (region.shape == Region::Shape::kAverage) {
    return mean_divergence(source, region, mixture) <= region.level;
  }
  return std::all_of(mixture.begin(), mixture.end(), [&](const Sparse& output) {
    return region.allows(lifts_of(source, output), source.secret_prior, sum(output));
  });
}

}  // namespace leakbound
