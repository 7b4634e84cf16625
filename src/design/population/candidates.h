#pragma once

#include <optional>

#include "design/population/population_search.h"
#include "leakbound/mechanism.h"

namespace leakbound::population {

/// The masses that the integer weights of `spec` stand for. Its kernel must be in the order of the
/// inputs of `numbered`. With `by_value`, output v is useful value v.
Mixture mixture_of(const MechanismSpec& spec, const NumberedCounts& numbered, bool by_value);

/// Turns mixtures into certified mechanisms, and keeps the best. With costs, output v of a mixture
/// is useful value v.
class Candidates {
 public:
  /// The arguments must outlive it.
  Candidates(const Counts& counts, const Setting& setting) : counts_(counts), setting_(setting) {}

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

  const Counts& counts_;
  const Setting& setting_;
  std::optional<Mechanism> best_;
  double cost_ = kForbidden;
};

}  // namespace leakbound::population
