#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "solver/core/pricer.h"

namespace leakbound {

/// A blurred master program, in which each posterior is used in proportion to exp(-reduced cost /
/// temperature) and the prices adjust until the inputs are about used up.
///
/// While few good posteriors are known, the simplex method's prices are extreme, and every search
/// chases the same few inputs; with many secret values it can stall there. These prices are smooth,
/// so the searches cover all inputs at once. It yields posteriors only, never a mechanism.
class SoftMaster {
 public:
  SoftMaster(const Source& source, const Region& region, const Mixture& start);

  void add(const Sparse& posterior);
  /// Adjusts the prices, and lets go of the posteriors least used.
  void balance(double temperature, Budget& budget);

  /// At these prices, a posterior that would be used has a negative reduced cost.
  [[nodiscard]] Prices prices(double temperature) const;
  /// For each input, the posterior that holds most of it.
  [[nodiscard]] Mixture leaders() const;
  [[nodiscard]] Mixture posteriors() const;

 private:
  struct Column {
    Sparse posterior;
    double uncertainty;
    double divergence;
    double capacity;
    double use = 1;  // Its weight as a share of its capacity.
  };

  void scale_once(double temperature, std::vector<double>& velocity);

  const Source& source_;
  Region region_;
  std::vector<Column> columns_;
  std::unordered_set<std::uint64_t> keys_;
  Prices prices_;
};

/// Where a search ended, for the search at a looser bound to go on from.
struct Footing {
  /// The inputs searched. The rest is in terms of restricted(source, part).
  Sparse part;
  Mixture mixture;
  Mixture basis;
  Prices prices;
};

/// Each posterior of the basis, moved out to the edge of a larger region on the inputs that it has.
Mixture moved_basis(const Source& source, const Regions& regions, const Footing& footing,
                    Budget& budget);

}  // namespace leakbound
