#pragma once

#include "solver/core/corners.h"
#include "solver/core/pricer.h"
#include "solver/pricers/line.h"

namespace leakbound {

/// Exhaustive pricing for a two-valued secret, where the best posterior is a single input, or a
/// pair of inputs mixed to lie at a corner.
class PairPricer : public Pricer {
 public:
  PairPricer(const Source& source, const Region& region, Purpose purpose)
      : source_(source),
        line_(source),
        corners_(corners_of(region, source.secret_prior, purpose)) {}

  Offer price(const Prices& prices, const Mixture& starts, int stalls, Budget& budget) override;

 private:
  void price_singles(const Prices& prices, std::vector<Candidate>& found) const;

  const Source& source_;
  Line line_;
  std::vector<Corner> corners_;
};

}  // namespace leakbound
