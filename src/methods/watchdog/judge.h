#pragma once

#include <cstdint>
#include <vector>

#include "leakbound/criterion.h"
#include "methods/watchdog/partition.h"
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

}  // namespace leakbound::watchdog
