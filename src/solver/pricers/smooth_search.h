#pragma once

#include "solver/core/pricer.h"

namespace leakbound {

/// Prices a smooth divergence. It polishes a posterior on its own inputs, then tries the most
/// promising ways to add an input or to swap one, and polishes again.
class SmoothSearch : public LocalSearch {
 public:
  SmoothSearch(const Source& source, Regions regions, unsigned threads)
      : LocalSearch(source, threads), source_(source), regions_(std::move(regions)) {}

 protected:
  double search(const Prices& prices, const Prices* detour, const Sparse& start,
                SearchRandom& random, std::vector<Candidate>& found) const override;

 private:
  const Source& source_;
  Regions regions_;
};

}  // namespace leakbound
