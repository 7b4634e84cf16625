#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "solver/core/pricer.h"
#include "solver/polytope/boxed_simplex.h"

namespace leakbound {

/// Branch and bound over a polytope, for the reduced cost: a linear part plus the entropy of some
/// variables. On a box, each entropy term is at least its chord, which leaves a linear program.
class ConcaveSearch {
 public:
  /// With an anchor, only posteriors in which that input is the likeliest are searched, and a
  /// discount lowers its price alone. Without one, a discount lowers every price.
  ConcaveSearch(const Polytope& polytope, const Prices& prices, std::size_t secrets,
                std::optional<std::size_t> anchor);

  /// A discount that leaves no reduced cost negative, found without branching.
  double first_discount();
  /// Proves that `discount` leaves no reduced cost negative, raising it where it turns out not to.
  /// Returns the discount proven, or nothing when the budget runs out. `on_work` is told of the
  /// work as it mounts up.
  std::optional<double> prove(double discount, Budget& budget,
                              const std::function<void(double)>& on_work);

  /// The posteriors that forced the discount up.
  [[nodiscard]] const Mixture& counterexamples() const { return counterexamples_; }
  double take_work();

 private:
  struct Box {
    std::vector<double> lower;
    std::vector<double> upper;
    // The chord of each entropy term, and the sum of their intercepts.
    std::vector<double> slope;
    std::vector<double> intercept;
  };
  struct Split {
    std::size_t variable;
    double at;
  };

  void set_range(Box& box, std::size_t variable, double lower, double upper);
  bool propagate(Box& box);
  double relax(const Box& box);
  void tighten(Box& box, double room);
  std::optional<Split> examine(Box& box);
  void raise_discount(double shortfall, double anchor_share);
  [[nodiscard]] double least_anchor_share(const Box& box) const;

  const Polytope& polytope_;
  std::optional<std::size_t> anchor_;
  std::vector<std::size_t> concave_;
  std::vector<double> linear_;
  std::vector<double> cost_;
  std::vector<double> room_;
  BoxedSimplex simplex_;
  Box root_;
  double discount_ = 0;
  double work_ = 0;
  Mixture counterexamples_;
};

}  // namespace leakbound
