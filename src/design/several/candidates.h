#pragma once

#include <optional>

#include "design/core/plan.h"
#include "solver/assignment/move_costs.h"

namespace leakbound {

/// Turns mixtures into certified mechanisms, and keeps the best. It knows nothing of the bounds but
/// what the check says. With costs, output v of a mixture is useful value v.
class Candidates {
 public:
  /// `costs` is null for information utility. The arguments must outlive it.
  Candidates(const Plan& plan, const MoveCosts* costs) : plan_(plan), costs_(costs) {}

  /// Certifies `mixture` as it stands, and says whether it met every demand.
  bool offer(const Mixture& mixture);
  void offer_certified(Mechanism mechanism);
  /// For a mixture that is within the bounds but for rounding: gives up as little as it takes to
  /// pass. First it merges outputs, if they are more than the cap.
  void offer_repaired(Mixture mixture);
  /// For a problem with no confidence: offers `mixture` with its outputs drawn at random, whatever
  /// the input, as seldom as it takes to pass.
  void offer_diluted(const Mixture& mixture);

  [[nodiscard]] const std::optional<Mechanism>& best() const { return best_; }
  /// The best's expected loss, or minus its information.
  [[nodiscard]] double cost() const { return cost_; }

 private:
  /// Nothing when it breaks a demand other than the bound.
  [[nodiscard]] std::optional<MechanismSpec> spec_of(const Mixture& mixture) const;

  const Plan& plan_;
  const MoveCosts* costs_;
  std::optional<Mechanism> best_;
  double cost_ = kForbidden;
};

/// Keeps the `cap` heaviest values. Each other output joins the one of them that costs it least.
Mixture with_values_merged(Mixture mixture, const MoveCosts& costs, std::size_t cap);

/// The expected cost of releasing these masses as `value`.
double cost_as(const MoveCosts& costs, const Sparse& masses, std::uint32_t value);

}  // namespace leakbound
