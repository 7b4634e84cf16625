#include "solver/core/local_search.h"

#include <algorithm>
#include <iterator>

#include "base/parallel.h"

namespace leakbound {

namespace {

// Minima that differ in their largest inputs are too far apart for a few random steps. Distorted
// prices lead there, and through good posteriors on the way.
Prices distorted(Prices prices, const Sparse& start, double scale, SearchRandom& random) {
  constexpr double kMostNoise = 5;
  constexpr double kBonus = 3;
  const double noise = scale * kMostNoise * random.uniform();
  for (double& price : prices.inputs) {
    price += noise * random.uniform();
  }
  if (random.below(2) == 0) {
    prices.inputs[random.below(prices.inputs.size())] += scale * kBonus;
    prices.inputs[start[random.below(start.size())].index] += scale * kBonus * random.uniform();
  }
  return prices;
}

}  // namespace

Offer LocalSearch::price(const Prices& prices, const Mixture& starts, int stalls, Budget& budget) {
  constexpr std::size_t kShares = 8;
  constexpr std::size_t kFewestDetours = 64;
  // Below this much work, starting a thread costs more than it saves.
  constexpr double kWorthAThread = 1e6;
  if (starts.empty()) {
    return {};
  }
  // Plain searches would only repeat a round that found nothing.
  const std::size_t plain = stalls > 0 ? 0 : starts.size();
  const std::size_t searches =
      plain + (stalls > 0 ? std::max(starts.size(), kFewestDetours) : starts.size() / 3);
  const double allowance = budget.left() * kShareForOneRound / kShares;
  const std::uint64_t round = ++round_;
  const std::size_t first = SearchRandom(round).below(starts.size());
  std::vector<std::vector<Candidate>> found(kShares);
  std::vector<double> work(kShares);
  parallel_for(kShares, last_work_ > kWorthAThread ? threads_ : 1, [&](std::size_t share) {
    for (std::size_t i = share;
         i < searches && work[share] <= allowance && !budget.control().should_stop();
         i += kShares) {
      SearchRandom random((round << 32U) + i);
      const Sparse& start = starts[(first + i) % starts.size()];
      const Prices detour = i < plain ? Prices{} : distorted(prices, start, stakes_, random);
      work[share] += search(prices, i < plain ? nullptr : &detour, start, random, found[share]) +
                     3 * static_cast<double>(detour.inputs.size());
    }
  });
  Offer offer;
  last_work_ = 0;
  for (std::size_t share = 0; share < kShares; ++share) {
    std::move(found[share].begin(), found[share].end(), std::back_inserter(offer.candidates));
    last_work_ += work[share];
  }
  budget.spend(last_work_);
  return offer;
}

}  // namespace leakbound
