#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/mixing.h"
#include "model/source.h"
#include "solver/core/control.h"
#include "solver/regions/region.h"

namespace leakbound {

/// The duals of the master program.
struct Prices {
  std::vector<double> inputs;  ///< Per unit of each input's mass.
  double leakage = 0;          ///< Per unit of mean divergence, for Shape::kAverage.
  /// Per unit of each of the master's other rows. Under Shape::kAverage the first is `leakage`.
  std::vector<double> limits{};
};

/// A column is worth adding when its reduced cost is below minus this, in nats.
inline constexpr double kWorthAdding = 1e-8;

/// The share of the work left that a local search may spend in one round, so that the master can
/// still use what it finds.
inline constexpr double kShareForOneRound = 0.25;

/// The scale of the differences between prices: 1, or less when the target has little to tell.
double stakes(const Source& source);

/// What one more unit of an output with this posterior would change the objective by.
double reduced_cost(const Source& source, const Region& region, const Prices& prices,
                    const Sparse& posterior);

/// The same for vectors whose entries agree in this many leading bits.
std::uint64_t key_of(const Sparse& posterior, unsigned bits = 30);

/// The greatest probability that an output with this posterior can have.
double capacity_of(const Source& source, const Sparse& posterior);

/// The outputs' divergence from the prior, weighted by their probability.
double mean_divergence(const Source& source, const Region& region, const Mixture& mixture);

/// Whether a whole mixture lies in the region, as far as floating point can tell.
bool is_accepted(const Source& source, const Region& region, const Mixture& mixture);

struct Candidate {
  Sparse posterior;
  double reduced_cost = 0;
  /// The value that it is released as, when the master has costs.
  std::uint32_t value = 0;
};

struct Offer {
  std::vector<Candidate> candidates;
  /// No allowed posterior has a lower reduced cost. Only an exhaustive search sets it.
  std::optional<double> floor;
};

/// Finds posteriors of negative reduced cost.
class Pricer {
 public:
  virtual ~Pricer() = default;

  /// A local search begins at `starts`. `stalls` counts the rounds in a row that found nothing;
  /// when it is positive, the search should stray further.
  virtual Offer price(const Prices& prices, const Mixture& starts, int stalls, Budget& budget) = 0;
};

/// A pricer that improves each start on its own. It spreads the starts over threads in a way that
/// leaves the result independent of their number.
class LocalSearch : public Pricer {
 public:
  Offer price(const Prices& prices, const Mixture& starts, int stalls, Budget& budget) final;

 protected:
  LocalSearch(const Source& source, unsigned threads)
      : stakes_(stakes(source)), threads_(threads) {}

  /// Searches from `start` and appends what it finds. Given a `detour`, it first follows those
  /// prices to reach somewhere new. Returns the work done. Called from several threads at once.
  virtual double search(const Prices& prices, const Prices* detour, const Sparse& start,
                        SearchRandom& random, std::vector<Candidate>& found) const = 0;

 private:
  double stakes_;
  unsigned threads_;
  std::uint64_t round_ = 0;
  double last_work_ = 0;
};

}  // namespace leakbound
