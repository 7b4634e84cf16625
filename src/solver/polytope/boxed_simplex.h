#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "solver/polytope/kernels.h"
#include "solver/polytope/polytope.h"

namespace leakbound {

/// A polytope's matrix solved for one basis: raising variable j by t lowers the basic variable of
/// row i by t * at(i, j). Dense, because there are only about as many rows as secret values.
class Tableau {
 public:
  explicit Tableau(const Polytope& polytope) : polytope_(polytope) { reset(); }

  /// Returns to the basis of the row variables, which also clears any accumulated error.
  void reset() {
    entries_ = polytope_.matrix;
    is_basic_.assign(polytope_.stride, 0);
    basic_.resize(polytope_.rows);
    for (std::size_t i = 0; i < polytope_.rows; ++i) {
      basic_[i] = polytope_.first_row_variable() + i;
      is_basic_[basic_[i]] = 1;
    }
  }

  void pivot(std::size_t index, std::size_t variable) {
    eliminate(entries_.data(), polytope_.rows, polytope_.stride, index, variable);
    is_basic_[basic_[index]] = 0;
    is_basic_[variable] = 1;
    basic_[index] = variable;
  }

  /// Moves one non-basic variable of `point`, and the basic ones with it.
  void move(std::vector<double>& point, std::size_t variable, double step) const {
    point[variable] += step;
    for (std::size_t i = 0; i < polytope_.rows; ++i) {
      point[basic_[i]] -= step * at(i, variable);
    }
  }

  /// Corrects the basic variables of `point` against the original matrix.
  void refine(std::vector<double>& point) const {
    std::vector<long double> residual(polytope_.rows);
    for (std::size_t j = 0; j < polytope_.variables; ++j) {
      for (std::size_t i = 0; point[j] != 0 && i < polytope_.rows; ++i) {
        residual[i] += static_cast<long double>(polytope_.row(i)[j]) * point[j];
      }
    }
    // The columns of the row variables hold the inverse of the basis.
    for (std::size_t i = 0; i < polytope_.rows; ++i) {
      for (std::size_t k = 0; k < polytope_.rows; ++k) {
        point[basic_[i]] -=
            at(i, polytope_.first_row_variable() + k) * static_cast<double>(residual[k]);
      }
    }
  }

  [[nodiscard]] const double* row(std::size_t index) const {
    return &entries_[index * polytope_.stride];
  }
  [[nodiscard]] double at(std::size_t index, std::size_t variable) const {
    return row(index)[variable];
  }
  [[nodiscard]] std::size_t basic(std::size_t index) const { return basic_[index]; }
  [[nodiscard]] bool is_basic(std::size_t variable) const { return is_basic_[variable] != 0; }

 private:
  const Polytope& polytope_;
  std::vector<double> entries_;
  std::vector<std::size_t> basic_;
  std::vector<std::uint8_t> is_basic_;
};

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
