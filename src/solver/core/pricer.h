#pragma once

#include <optional>
#include <vector>

#include "model/source.h"
#include "solver/core/control.h"
#include "solver/regions/region.h"

namespace leakbound {

/// The duals of the master program.
struct Prices {
  std::vector<double> inputs;  ///< Per unit of each input's mass.
  double leakage = 0;          ///< Per unit of mean divergence, for Shape::kAverage.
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

}  // namespace leakbound
