#pragma once

#include "solver/core/corners.h"
#include "solver/core/maps.h"
#include "solver/core/pricer.h"

namespace leakbound {

/// Past this, the 3^|S| steps for each of up to |S| 2^(|S|-1) corners take too long.
inline constexpr std::size_t kMostSecretsForMaps = 10;

/// Exhaustive pricing for a source with map structure. At each corner of the region, a recursion
/// over subsets finds the best way to group the secret values and give each group a target value.
class MapPricer : public Pricer {
 public:
  MapPricer(const Source& source, const Region& region, Purpose purpose)
      : source_(source),
        targets_(inputs_by_target(source)),
        corners_(corners_of(region, source.secret_prior, purpose)) {}

  Offer price(const Prices& prices, const Mixture& starts, int stalls, Budget& budget) override;

 private:
  const Source& source_;
  std::vector<std::vector<std::uint32_t>> targets_;
  std::vector<Corner> corners_;
};

/// Local pricing for a source with map structure. It keeps a posterior's lifts, so it suits any
/// region, and lets one target value take over several secret values at once.
class MapSearch : public LocalSearch {
 public:
  MapSearch(const Source& source, Region region, unsigned threads);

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
