#pragma once

#include <cstddef>
#include <vector>

#include "model/source.h"
#include "solver/core/pricer.h"
#include "solver/regions/region.h"

namespace leakbound {

/// The allowed posteriors as a system `matrix` v = 0 with bounds on v. A curved region is enclosed
/// by tangents.
///
/// The variables are, in order: one per input, helpers that the region needs, and one per row that
/// holds the row's value, so the matrix ends in an identity. Everything is scaled to about 1.
struct Polytope {
  /// Whether the curved parts of several bounds are replaced by chords, or enclosed by tangents.
  enum class Fit { kInside, kAround };
  /// What one unit of a helper adds to one of the means that several bounds limit.
  struct Charge {
    std::uint32_t variable;
    std::uint32_t limit;
    double amount;
  };

  Polytope(const Source& source, const Region& region, Fit fit = Fit::kAround);

  /// The cost of each variable, when the inputs have these costs and the means these prices, of
  /// which those from `first_limit` on apply.
  [[nodiscard]] std::vector<double> costs_of(const std::vector<double>& input_costs,
                                             const Prices& prices,
                                             std::size_t first_limit = 0) const;
  /// The linear part of the reduced cost.
  [[nodiscard]] std::vector<double> costs_at(const Prices& prices) const;

  /// The variables for a posterior of a polytope region.
  [[nodiscard]] std::vector<double> point_of(const Sparse& posterior) const;
  [[nodiscard]] Sparse posterior_of(const std::vector<double>& point) const;
  [[nodiscard]] const double* row(std::size_t index) const { return &matrix[index * stride]; }
  [[nodiscard]] std::size_t first_row_variable() const { return variables - rows; }

  std::size_t inputs = 0;
  std::size_t rows = 0;
  std::size_t variables = 0;
  /// The length of each row and of each vector below, padded for vector instructions.
  std::size_t stride = 0;
  std::vector<double> matrix;
  /// Bounds that the rest already imply are left loose, since they would only add degeneracy.
  std::vector<double> lower;
  std::vector<double> upper;
  /// The probability of an input per unit of its variable.
  std::vector<double> input_scale;
  /// Positive for the variables whose entropy is the cost: the probability per unit of each.
  std::vector<double> entropy_scale;
  /// For Shape::kAverage, a lower estimate of the divergence per unit of each variable.
  std::vector<double> leakage;
  std::vector<Charge> charges;
  /// A variable of an input counts as zero below this.
  double noise = 1e-15;
  /// Whether no input has a negative factor in any row.
  bool inputs_only_add = true;
  /// For each helper of a polytope region, the rows that it must keep under their upper bounds.
  std::vector<std::vector<std::size_t>> helper_rows;
};

}  // namespace leakbound
