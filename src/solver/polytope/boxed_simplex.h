#pragma once

#include <cstddef>
#include <vector>

#include "solver/polytope/tableau.h"

namespace leakbound {

/// Minimises a linear cost over a polytope with tightened bounds, by the dual simplex method. Every
/// variable has two bounds, so any basis is a valid start and each call resumes from the last.
/// Clp would spend longer setting up one of these small programs than this takes to solve it.
class BoxedSimplex {
 public:
  explicit BoxedSimplex(const Polytope& polytope);

  /// Returns a lower bound on the minimum. It is recomputed from the multipliers and the original
  /// matrix, so it is valid whatever went wrong on the way. Stops once the bound passes `enough`.
  double minimise(const std::vector<double>& cost, const std::vector<double>& lower,
                  const std::vector<double>& upper, double enough);

  /// Whether the last call reached the minimum, at point().
  [[nodiscard]] bool solved() const { return solved_; }
  [[nodiscard]] const std::vector<double>& point() const { return point_; }
  /// The bound rises by reduced_costs()[j] per unit that variable j leaves its cheaper bound.
  [[nodiscard]] const std::vector<double>& reduced_costs() const { return reduced_; }
  /// Corrects point() to full precision.
  void refine() { tableau_.refine(point_); }
  Sparse posterior();
  /// The work done since the last call of this function.
  double take_work();

 private:
  double start(const double* cost);
  [[nodiscard]] std::size_t most_violated_row() const;
  double repair(std::size_t row, double wanted);
  double safe_bound(const double* cost);

  const Polytope& polytope_;
  Tableau tableau_;
  const double* lower_ = nullptr;
  const double* upper_ = nullptr;
  std::vector<double> point_;
  std::vector<double> reduced_;
  std::vector<double> factors_;
  std::vector<std::uint32_t> listed_;
  std::vector<double> ratios_;
  bool solved_ = false;
  std::size_t pivots_since_reset_ = 0;
  double passes_ = 0;
};

}  // namespace leakbound
