// A polytope as its builders describe it, before it becomes a dense matrix.
#pragma once

#include <cstddef>
#include <vector>

#include "model/source.h"
#include "solver/polytope/polytope.h"

namespace leakbound {

struct PolytopeRows {
  // The values of all variables lie between 0 and 1, so these bounds are never reached.
  static constexpr double kLooseLower = -2;
  static constexpr double kLooseUpper = 2;

  struct Row {
    /// Of either sign, in any order. The helpers are numbered after the inputs.
    Sparse terms;
    double lower = kLooseLower;
    double upper = kLooseUpper;
    bool is_target = false;
  };

  struct Helper {
    double leakage = 0;
    double upper = 1;
    std::vector<std::size_t> rows{};
  };

  /// The probability of each input per unit of its variable.
  std::vector<double> scales;
  /// The first makes the probabilities sum to 1.
  std::vector<Row> rows;
  std::vector<Helper> helpers;
  std::vector<Polytope::Charge> charges;
};

/// For a region of several bounds.
PolytopeRows several_rows(const Source& source, const Several& several, Polytope::Fit fit);

}  // namespace leakbound
