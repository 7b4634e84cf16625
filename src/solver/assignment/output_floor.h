#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "solver/regions/region.h"

namespace leakbound {

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();
/// A relative allowance for the rounding of a few operations.
inline constexpr double kFewUlps = 1e-15;

/// How far a lift strays when its secret value alone uses up an average level, to second order.
double typical_step(const Region& region, double prior);

/// What Lagrangian duality proves of any output v within a region. The lower bound on the loss
/// rests on this, so it knows nothing of the rows with which the search approaches the region.
class OutputFloor {
 public:
  /// Any values give a valid floor, provided that `level` is not negative.
  struct Prices {
    /// Of P(v|s), for each s.
    std::span<const double> links;
    /// Of the lifts' mean, and of the region's level if the search has a row for it.
    double balance = 0;
    std::optional<double> level{};
  };

  /// Every output has sum_s link(s) P(v|s) >= P(v) floor - allowance. Under kAverage that holds
  /// for the sum over the outputs, after shared_allowance() is taken off too.
  struct Proof {
    double floor = 0;
    double allowance = 0;
    /// For a divergence whose level has a price, the lifts at which the floor is reached.
    std::vector<double> lifts{};
  };

  OutputFloor(std::vector<double> prior, Region region);

  [[nodiscard]] Proof prove(const Prices& prices) const;
  /// `largest_links` holds, for each s, the greatest magnitude of any output's link.
  [[nodiscard]] double shared_allowance(std::optional<double> level_price,
                                        std::span<const double> largest_links) const;
  [[nodiscard]] double highest_lift(std::size_t s) const { return ranges_[s].second; }

 private:
  [[nodiscard]] double box_floor(std::span<const double> links) const;
  [[nodiscard]] double ratio_floor(std::span<const double> links) const;
  [[nodiscard]] double weighted_allowance(const Prices& prices) const;
  [[nodiscard]] Proof divergence_floor(const Prices& prices) const;

  std::vector<double> prior_;
  Region region_;
  std::vector<std::pair<double, double>> ranges_;
};

}  // namespace leakbound
