#include "methods/l1/sifting.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/assignment/linear_program.h"

namespace leakbound::l1 {
namespace {

// The bases of the best mechanism that leaks nothing, which is a solution at any level. Only a
// degenerate source has none, and then every basis is needed.
std::vector<bool> first_choice(const Source& source, const std::vector<L1Basis>& bases,
                               Budget& budget) {
  constexpr std::size_t kFewBases = 100;
  std::vector<bool> chosen(bases.size(), true);
  if (bases.size() <= kFewBases) {
    return chosen;
  }
  std::vector<LinearProgram::Column> columns;
  std::vector<double> costs;
  for (const L1Basis& basis : bases) {
    Sparse& column = columns.emplace_back();
    double cost = 0;
    for (std::size_t i = 0; i < basis.useful.size(); ++i) {
      const auto y = static_cast<std::uint32_t>(basis.useful[i]);
      column.push_back({y, basis.posterior[i] / source.mass[y]});
      cost += entropy_term(basis.posterior[i]);
    }
    costs.push_back(cost * static_cast<double>(source.inputs()) / sum(column));
    column = normalised(std::move(column));
  }
  LinearProgram program(std::vector<LinearProgram::Row>(source.inputs(), {1, 1}));
  program.add_columns(columns);
  for (std::size_t b = 0; b < bases.size(); ++b) {
    program.set_cost(b, costs[b]);
  }
  if (program.solve(LinearProgram::Method::kDual, budget)) {
    for (std::size_t b = 0; b < bases.size(); ++b) {
      chosen[b] = program.is_basic(b);
    }
  }
  return chosen;
}

// No allowed posterior on this basis has a lower reduced cost. P(S|u) moves by at most level / √2
// in length, and the posterior by the sensitivity times that. Its changes sum to zero, which
// confines each to a box, and the cheapest point of a box is found by filling it in order of cost.
double least_reduced_cost(const L1Basis& basis, const std::vector<double>& prices, double level) {
  const std::size_t size = basis.useful.size();
  const double reach =
      basis.sensitivity * level * std::sqrt((1 - 1 / static_cast<double>(size)) / 2);
  std::vector<std::pair<double, double>> cost_and_room;
  cost_and_room.reserve(size);
  double least = 0;
  double left = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const double cost = -std::log(basis.posterior[i]) - prices[basis.useful[i]];
    const double fall = std::min(basis.posterior[i], reach);
    least += cost * (basis.posterior[i] - fall);
    left += fall;
    cost_and_room.emplace_back(cost, fall + reach);
  }
  std::ranges::sort(cost_and_room);
  for (const auto& [cost, room] : cost_and_room) {
    least += cost * std::min(left, room);
    left -= std::min(left, room);
  }
  return least;
}

}  // namespace

std::optional<Filling> fill_every_basis(const Source& source, const std::vector<L1Basis>& bases,
                                        double level, Budget& budget) {
  constexpr double kWorthAdding = 1e-10;
  std::vector<bool> chosen = first_choice(source, bases, budget);
  for (;;) {
    std::vector<Slot> slots;
    for (std::size_t b = 0; b < bases.size(); ++b) {
      if (chosen[b]) {
        slots.push_back({&bases[b], slots.size()});
      }
    }
    auto filling = fill(source, slots, std::vector(slots.size(), Allowance{.per_mass = level}),
                        Precision::kFull, budget);
    if (!filling && (slots.size() == bases.size() || budget.exhausted())) {
      return std::nullopt;
    }
    // Rounding can leave a choice without a solution, and then nothing is ruled out.
    std::vector<std::pair<double, std::size_t>> promising;
    for (std::size_t b = 0; b < bases.size(); ++b) {
      const double cost = filling ? least_reduced_cost(bases[b], filling->prices, level) : -1;
      if (!chosen[b] && cost < -kWorthAdding) {
        promising.emplace_back(cost, b);
      }
    }
    if (promising.empty()) {
      return filling;
    }
    std::ranges::sort(promising);
    promising.resize(std::min(promising.size(), slots.size() / 2 + source.inputs()));
    for (const auto& [cost, b] : promising) {
      chosen[b] = true;
    }
  }
}

}  // namespace leakbound::l1
