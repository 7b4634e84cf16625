#include "solver/local_search.h"

#include <algorithm>
#include <iterator>

#include "base/parallel.h"

namespace leakbound {

Offer LocalSearch::price(const Prices& prices, const Mixture& starts, int stalls, Budget& budget) {
  constexpr std::size_t kShares = 8;
  constexpr std::size_t kFewestKickedSearches = 64;
  // Below this much work, starting a thread costs more than it saves.
  constexpr double kWorthAThread = 1e6;
  if (starts.empty()) {
    return {};
  }
  const std::size_t searches =
      stalls > 0 ? std::max(starts.size(), kFewestKickedSearches) : starts.size();
  // One round must leave enough for the master to use what it finds.
  const double allowance = budget.left() / 4 / kShares;
  const std::uint64_t round = ++round_;
  const std::size_t first = SearchRandom(round).below(starts.size());
  std::vector<std::vector<Candidate>> found(kShares);
  std::vector<double> work(kShares);
  parallel_for(kShares, last_work_ > kWorthAThread ? threads_ : 1, [&](std::size_t share) {
    for (std::size_t i = share;
         i < searches && work[share] <= allowance && !budget.control().should_stop();
         i += kShares) {
      SearchRandom random((round << 32U) + i);
      const int kicks = stalls > 0 ? 1 + static_cast<int>(random.below(2 + stalls / 2)) : 0;
      work[share] +=
          search(prices, starts[(first + i) % starts.size()], kicks, random, found[share]);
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
