#include "solver/assignment/feasibility.h"

#include <algorithm>

#include "solver/assignment/splitting.h"

namespace leakbound {

std::optional<Mixture> independent_start(const Source& source, const Demands& demands,
                                         const MoveCosts& costs) {
  if (!demands.output_mass.empty()) {
    Mixture mixture = split_alike(source, to_sparse(source.mass), demands.output_mass);
    return expected_cost(costs, mixture) < kForbidden ? std::optional(mixture) : std::nullopt;
  }
  std::vector<double> totals(costs.outputs());
  std::vector<double> row(costs.outputs());
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    costs.fill(x, row);
    for (std::size_t v = 0; v < row.size(); ++v) {
      totals[v] += source.mass[x] * row[v];
    }
  }
  const auto cheapest = std::min_element(totals.begin(), totals.end());
  if (*cheapest == kForbidden) {
    return std::nullopt;
  }
  Mixture mixture(costs.outputs());
  mixture[cheapest - totals.begin()] = to_sparse(source.mass);
  return mixture;
}

Placement place_all(const Source& source, const Demands& demands, const MoveCosts& costs,
                    Budget& budget) {
  // A share that is left over by less than this is the solver's error.
  constexpr double kNothing = 1e-9;
  const double one_input = 1 / static_cast<double>(source.inputs());
  AssignmentProgram program(source, demands, Mixture(costs.outputs()),
                            AssignmentProgram::Goal::kPlaceAll);
  const auto result = program.minimise(costs, {.typical_cost = one_input, .gap = kNothing}, budget);
  Placement placement;
  if (!result.settled) {
    return placement;
  }
  Mixture mixture = budget.exhausted() ? *result.settled : program.refined_mixture(budget);
  const std::vector<double> shares = placed_shares(source, mixture);
  const auto least = std::min_element(shares.begin(), shares.end());
  if (*least >= 1 - kNothing) {
    placement.mixture = std::move(mixture);
  } else {
    placement.impossible = result.lower_bound > 0;
    placement.left_over = least - shares.begin();
  }
  return placement;
}

}  // namespace leakbound
