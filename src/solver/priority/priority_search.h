#pragma once

#include <memory>

#include "solver/master/column_generation.h"
#include "solver/pricers/map_pricers.h"
#include "solver/pricers/smooth_search.h"
#include "solver/priority/parts.h"

namespace leakbound {

/// Column generation for a bound on mutual information, with the priority as one more row.
class PrioritySearch {
 public:
  /// `start` is within the bound, and its imbalance is at most `most_imbalance`.
  PrioritySearch(const PrioritySource& source, const Regions& regions, double most_imbalance,
                 const Mixture& start, unsigned threads);

  /// Lets the master use the posteriors of these outputs.
  void offer(const Mixture& outputs);
  /// Runs until the budget ends or the search stalls. `hints` are places to search from.
  void run(Budget& budget, const Mixture& hints = {});
  /// What branch and bound proves at the present prices. `hints` receives what the search missed.
  Bound prove(Budget& budget, Mixture& hints) const;

  [[nodiscard]] const Mixture& mixture() const { return master_->mixture(); }

 private:
  [[nodiscard]] PriorityPrices prices() const;
  bool add_best(Offer offer, const PriorityPrices& prices);
  [[nodiscard]] Offer ties_near(const Offer& offer, Budget& budget) const;
  bool price(const Mixture& starts, int stalls, Budget& budget);

  const PrioritySource& source_;
  Regions regions_;
  std::unique_ptr<Master> master_;
  Folded folded_;  // Folded again in each round. The smooth search points into it.
  SmoothSearch smooth_;
  std::unique_ptr<MapSearch> maps_;
  std::size_t rounds_ = 0;
};

}  // namespace leakbound
