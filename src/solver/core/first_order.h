#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/core/control.h"

namespace leakbound {

/// A matrix by columns: those of column j are the entries from starts[j] up to starts[j + 1].
struct ColumnMatrix {
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> rows;
  std::vector<double> values;

  [[nodiscard]] std::size_t columns() const { return starts.size() - 1; }
};

/// Minimise costs . x over x >= 0 with lowest <= matrix x <= highest.
struct PlainProgram {
  ColumnMatrix matrix;
  std::vector<double> costs;
  std::vector<double> lowest;
  std::vector<double> highest;
};

/// Moves `values` and `duals` towards an optimum by up to `steps` steps of the primal-dual hybrid
/// gradient method, restarted and anchored in Halpern's way. A step is two passes over the matrix,
/// so a large program gets near its optimum long before the simplex method would. The result is
/// neither exactly feasible nor a vertex.
///
/// `weight` balances the primal against the dual steps. It adapts, and is worth passing on.
void approach_optimum(PlainProgram program, std::size_t steps, std::span<double> values,
                      std::span<double> duals, double& weight, Budget& budget);

}  // namespace leakbound
