#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "leakbound/criterion.h"
#include "methods/watchdog/partition.h"
#include "methods/watchdog/pile.h"
#include "solver/core/control.h"
#include "solver/regions/region.h"

namespace leakbound::watchdog {

/// A per-output criterion, as a search for groups needs it.
class Judge {
 public:
  /// A positive `margin` rejects groups on the bound, and a negative one admits them.
  Judge(const Source& source, const Criterion& criterion, double margin);

  [[nodiscard]] const Source& source() const { return *source_; }
  [[nodiscard]] bool allows(const std::vector<double>& lifts) const;
  [[nodiscard]] bool allows_group(const Group& group) const;

  /// Ranks values as the watchdog does: by α-lift, or by the lift that is furthest out.
  [[nodiscard]] double risk(const std::vector<double>& lifts) const;
  /// How far the lifts are from being allowed. It is convex, so merging never raises its mean, and
  /// it counts every secret value that is out, so that mending one of several shows.
  [[nodiscard]] double excess(const std::vector<double>& lifts) const;
  /// The secret value of which these lifts most need more.
  [[nodiscard]] std::uint32_t scarcest(const std::vector<double>& lifts) const;
  /// How much each secret value's lift counts in the excess.
  [[nodiscard]] const std::vector<double>& weights() const { return weights_; }
  /// The work of one call of allows() or excess(), for a Budget.
  [[nodiscard]] double cost() const;

 private:
  const Source* source_;
  Criterion criterion_;
  Region region_;
  bool takes_sides_;
  std::vector<double> weights_;
};

/// What the steps of subset merging share. Each step divides values that are allowed together, so
/// leaving them as one group is always an answer.
struct Search {
  Search(const Judge& criterion, Budget allowance);

  /// The standard's distributions differ between libraries, and results must repeat.
  std::size_t below(std::size_t limit) { return random() % limit; }
  double uniform() { return static_cast<double>(random() >> 11U) * 0x1p-53; }

  /// Refills `pile` with `group`.
  void load(Pile& pile, const Group& group);
  /// The sum of Pile::loss_after() over the groups, or infinity if one is not allowed.
  double loss_of(const Groups& groups);

  const Judge& judge;
  Budget budget;
  /// The work of pricing one value against one group.
  double step_cost;
  /// One for each useful value.
  std::vector<Part> parts;
  /// Scratch space, which any step may overwrite.
  Pile first;
  Pile second;
  std::mt19937_64 random;
};

/// The best division of a few values, in 3^n steps. When stopped, it leaves them as one.
Groups best_groups(Search& search, const Group& values);
/// The work of that, for a Budget.
double best_groups_cost(const Search& search, std::size_t values);

/// Grows each failing group, heaviest first, by the best of about `candidates` others, until it is
/// allowed. `noise`, from 0 to 1, varies the choices.
Groups grown_groups(Search& search, Groups start, std::size_t candidates, double noise);

/// Up to `hands` groups, each as like the whole as it can be. They may not be allowed.
Groups dealt_groups(Search& search, const Group& values, std::size_t hands, double noise);

/// Halves the values into blocks by dealing. In each, tries several numbers of hands, and grows
/// those that fail.
Groups dealt_and_grown(Search& search, const Group& values, std::size_t candidates);

/// Improves allowed groups of all the values, a few groups at a time, until that stops helping or
/// the budget is spent.
Groups refined_groups(Search& search, Groups groups);

/// The values that fail the bound as they stand.
Group high_risk_values(const Judge& judge);

/// Merges them, and then the next riskiest too, until the merged output meets the bound.
Groups widened_watchdog(const Judge& judge);

}  // namespace leakbound::watchdog
