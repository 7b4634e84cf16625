#pragma once

#include "solver/core/pricer.h"
#include "solver/polytope/polytope.h"

namespace leakbound {

/// Prices a polytope region by walking from vertex to best neighbouring vertex. The cost is
/// concave, so its minimum is at a vertex; but its slope at zero is infinite, so neighbours are
/// scored in full and not by their direction.
class VertexSearch : public LocalSearch {
 public:
  VertexSearch(const Source& source, const Region& region, unsigned threads);

 protected:
  double search(const Prices& prices, const Prices* detour, const Sparse& start,
                SearchRandom& random, std::vector<Candidate>& found) const override;

 private:
  const Source& source_;
  Region region_;
  Polytope polytope_;
};

}  // namespace leakbound
