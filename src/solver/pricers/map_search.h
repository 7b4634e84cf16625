#pragma once

#include "solver/core/local_search.h"
#include "solver/core/maps.h"

namespace leakbound {

/// Local pricing for a source with map structure. It keeps a posterior's lifts, so it suits any
/// region, and lets one target value take over several secret values at once.
class MapSearch : public LocalSearch {
 public:
  MapSearch(const Source& source, const Region& region, unsigned threads);

 protected:
  double search(const Prices& prices, const Prices* detour, const Sparse& start,
                SearchRandom& random, std::vector<Candidate>& found) const override;

 private:
  const Source& source_;
  Region region_;
  std::vector<std::vector<std::uint32_t>> targets_;
  std::vector<std::uint32_t> target_of_;  // For each input, its place in `targets_`.
};

}  // namespace leakbound
