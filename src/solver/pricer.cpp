#include "solver/pricer.h"

#include <algorithm>

namespace leakbound {

double reduced_cost(const Source& source, const Region& region, const Prices& prices,
                    const Sparse& posterior) {
  double cost = uncertainty(source, posterior) - dot(posterior, prices.inputs);
  if (prices.leakage > 0) {
    cost += prices.leakage * region.divergence_of(lifts_of(source, posterior), source.secret_prior);
  }
  return cost;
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
