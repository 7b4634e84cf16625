#pragma once

#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "solver/core/pricer.h"
#include "solver/master/master.h"
#include "solver/master/soft_master.h"

namespace leakbound {

/// A proof that every allowed mechanism leaves at least this much uncertainty H(T|U), in nats.
struct Bound {
  double uncertainty = 0;
  std::string source;

  void improve(const Bound& other) {
    if (other.uncertainty > uncertainty || source.empty()) {
      *this = other;
    }
  }
};

struct Solution {
  Mixture mixture;
  Bound bound{};
};

/// A gap this small, in nats, is well inside the one that counts as optimal.
inline constexpr double kClosedGap = 2e-7;

/// Gains, as a share of the stakes, below which a search is not worth continuing.
inline constexpr double kExactly = 1e-10;
inline constexpr double kRoughly = 1e-2;

/// Alternates between the master program and the search for better posteriors.
class ColumnGeneration {
 public:
  /// In each round the pricers are asked in turn, until one finds something.
  ColumnGeneration(const Source& source, const Regions& regions, const Mixture& start,
                   std::vector<std::unique_ptr<Pricer>> pricers)
      : ColumnGeneration({source, regions.aimed}, regions.accepted, start, std::move(pricers)) {}
  /// For any problem. It takes only posteriors in `accepted`. `start` is as for make_master().
  ColumnGeneration(MasterProblem problem, const Region& accepted, const Mixture& start,
                   std::vector<std::unique_ptr<Pricer>> pricers);

  /// Lets the master use the posteriors of these outputs, each as its cheapest value.
  void offer(const Mixture& outputs);
  void offer(const Sparse& posterior, std::uint32_t value) { master_->add(posterior, value); }

  /// Gathers good posteriors under the smooth prices of a SoftMaster. Call it before run().
  void warm_up(Budget& budget);
  /// In place of warm_up(), for a search that starts from the mixture of `footing` or a better one.
  void resume(const Footing& footing, Budget& budget);

  /// Runs until the budget ends, or until `patience` further rounds in a row find nothing, or
  /// until many rounds together gain less than `least_gain`. `hints` are places to search from.
  void run(Budget& budget, int patience, const Mixture& hints = {}, double least_gain = kExactly);

  [[nodiscard]] const Mixture& mixture() const { return master_->mixture(); }
  [[nodiscard]] const Prices& prices() const { return prices_; }
  [[nodiscard]] Mixture basis() const { return master_->basis(); }
  /// Where it stands. `part` is what its source was restricted to.
  [[nodiscard]] Footing footing(Sparse part) const;

 private:
  void gather(const Mixture& known, int first_round, Budget& budget);
  bool add(const Offer& offer);
  bool solve(Budget& budget);

  const Source& source_;
  Regions regions_;
  std::unique_ptr<Master> master_;
  std::vector<std::unique_ptr<Pricer>> pricers_;
  Prices prices_;
  Mixture scarce_;  // Posteriors of too little weight for the master to price them.
  std::unordered_set<std::uint64_t> scarce_keys_;
};

/// The value of the dual program at `prices`, which is a bound once no reduced cost is negative.
double dual_value(const Source& source, const Region& region, const Prices& prices);

/// The bound that `prices` prove, given a pricer that is exhaustive over `stated`.
double bound_from_prices(const Source& source, const Region& stated, Prices prices, Pricer& pricer,
                         Budget& budget);

}  // namespace leakbound
