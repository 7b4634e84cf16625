#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "design/core/plan.h"
#include "solver/assignment/move_costs.h"
#include "solver/assignment/program.h"

namespace leakbound {

/// With keep_distribution, how far the probability of a released value may be from its own.
inline constexpr double kDistributionTolerance = 1e-9;

/// Turns mixtures over the useful values into certified mechanisms, and keeps the most accurate.
class Certifier {
 public:
  /// The arguments must outlive it.
  Certifier(const Plan& plan, const MoveCosts& costs);

  /// Certifies `mixture` as it stands, and says whether it met every demand.
  bool offer(const Mixture& mixture);
  /// Repairs `mixture` until it meets every demand, or can no longer beat the best so far.
  /// `independent` is a mixture that meets the demands and leaks nothing, if one is known.
  void offer_repaired(Mixture mixture, const std::optional<Mixture>& independent);

  [[nodiscard]] const std::optional<Mechanism>& best() const { return best_; }
  /// The masses of the best, by useful value.
  [[nodiscard]] const Mixture& best_mixture() const { return best_mixture_; }
  /// Infinite until there is a best.
  [[nodiscard]] double loss() const { return loss_; }
  /// The gap to a lower bound that counts as closed.
  [[nodiscard]] double closed_gap() const;
  [[nodiscard]] double typical_cost() const { return typical_cost_; }
  [[nodiscard]] const Demands& demands() const { return demands_; }

 private:
  /// Whether it passed. If not, `failing` has the outputs at fault, where any can be named.
  bool check(const Mixture& mixture, std::vector<std::uint32_t>& failing);

  const Plan* plan_;
  const MoveCosts* costs_;
  Demands demands_;
  double typical_cost_;
  std::optional<Mechanism> best_;
  Mixture best_mixture_;
  double loss_ = kForbidden;
};

/// P(v) for each useful value.
std::vector<double> useful_distribution(const NumberedCounts& numbered);

/// Whether each output of `mixture` is within kDistributionTolerance of its mass in `masses`.
bool has_masses(const Mixture& mixture, const std::vector<double>& masses);

}  // namespace leakbound
