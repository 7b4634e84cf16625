#pragma once

#include <optional>
#include <vector>

#include "design/core/plan.h"
#include "design/population/views.h"
#include "model/numbered_counts.h"
#include "solver/assignment/move_costs.h"
#include "solver/core/control.h"

namespace leakbound::population {

/// What a search is for, whatever the criterion. Everything must outlive the search.
struct Setting {
  const Problem& problem;
  const NumberedCounts& numbered;
  const std::vector<View>& views;
  /// Null for information utility.
  const MoveCosts* costs;
};

/// A mixture that meets the criterion under all the views' distributions, as
/// far as floating point can tell. With costs, output v is useful value v, and forbidden moves are
/// used only when the search found no way around them.
/// Any cap on outputs is ignored, and "weighted-l1" needs costs.
///
/// `trail` has the columns that each block ended with at a bound that was no looser, if there was
/// such a search. It is given the new ones.
Mixture search(const Setting& setting, const Criterion& criterion, Control& control,
               std::vector<std::vector<std::vector<double>>>* trail = nullptr);

/// Turns mixtures into certified mechanisms, and keeps the best. With costs, output v of a mixture
/// is useful value v.
class Candidates {
 public:
  /// The arguments must outlive it.
  Candidates(const Plan& plan, const Setting& setting) : plan_(plan), setting_(setting) {}

  /// Certifies `mixture` as it stands, and says whether it met every demand.
  bool offer(const Mixture& mixture);
  /// For a mixture that is within a per-output bound but for rounding: gives up as little as it
  /// takes to pass.
  void offer_repaired(const Mixture& mixture);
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
  const Setting& setting_;
  std::optional<Mechanism> best_;
  double cost_ = kForbidden;
};

}  // namespace leakbound::population
