#pragma once

#include <cstdint>
#include <vector>

#include "model/source.h"
#include "solver/core/corners.h"
#include "solver/core/pricer.h"

namespace leakbound {

/// With a two-valued secret, a posterior is a point on a line: the lift of the rarer value.
struct Line {
  explicit Line(const Source& source);

  std::size_t rare;
  std::vector<double> position;      ///< Of each input.
  std::vector<std::uint32_t> order;  ///< The inputs by increasing position.
};

/// Divides `part` into single inputs and pairs that all lie where `part` does on average, at least
/// entropy. Pairing the nearest input on one side with the furthest on the other achieves that.
Mixture match_pairs(const Line& line, const Sparse& part);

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
