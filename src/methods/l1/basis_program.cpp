#include "methods/l1/basis_program.h"

#include <algorithm>

#include "solver/core/linear_program.h"

namespace leakbound::l1 {
namespace {

// Kernel entries below this are the noise of a degenerate basis.
constexpr double kNoise = 1e-13;

// The simplex method takes long to learn what this shows at once.
bool covers_every_value(const Source& source, const std::vector<Slot>& slots) {
  std::vector<bool> covered(source.inputs());
  for (const Slot& slot : slots) {
    for (const std::size_t y : slot.basis->useful) {
      covered[y] = true;
    }
  }
  return std::ranges::find(covered, false) == covered.end();
}

// The rows are those of the useful values, then of the allowances, then one for each slot and
// secret value. Each slot has a column for P(u|y) at each value of its basis, then one for the rise
// of each secret value. Rises and falls balance, so the distance is twice the rises. A slot's rows
// are divided by the most probability that it can have without leaking.
class Layout {
 public:
  Layout(const Source& source, const std::vector<Slot>& slots,
         const std::vector<Allowance>& allowances)
      : rows(source.inputs(), {1, 1}),
        source_(source),
        allowances_(allowances),
        units_(allowances.size()) {
    for (const Slot& slot : slots) {
      units_[slot.allowance] = std::max(units_[slot.allowance], capacity(*slot.basis));
    }
    for (std::size_t a = 0; a < allowances.size(); ++a) {
      rows.push_back({-HUGE_VAL, units_[a] > 0 ? allowances[a].fixed / units_[a] : 0});
    }
    for (const Slot& slot : slots) {
      add(slot);
    }
  }

  std::vector<LinearProgram::Row> rows;
  std::vector<LinearProgram::Column> columns;
  std::vector<double> costs;

 private:
  [[nodiscard]] double capacity(const L1Basis& basis) const {
    double most = 1;
    for (std::size_t i = 0; i < basis.useful.size(); ++i) {
      most = std::min(most, source_.mass[basis.useful[i]] / basis.posterior[i]);
    }
    return most;
  }

  void add(const Slot& slot) {
    const L1Basis& basis = *slot.basis;
    const auto limit = static_cast<std::uint32_t>(source_.inputs() + slot.allowance);
    const auto first = static_cast<std::uint32_t>(rows.size());
    const double unit = capacity(basis);
    const double limit_unit = units_[slot.allowance];
    rows.insert(rows.end(), source_.secrets(), {-HUGE_VAL, 0});
    for (std::size_t i = 0; i < basis.useful.size(); ++i) {
      const auto y = static_cast<std::uint32_t>(basis.useful[i]);
      const double mass = source_.mass[y];
      auto& column = columns.emplace_back();
      column = {{y, 1}, {limit, -allowances_[slot.allowance].per_mass * mass / limit_unit}};
      const std::vector<double> lifts = lifts_of(source_, {{y, 1}});
      for (std::uint32_t s = 0; s < source_.secrets(); ++s) {
        column.push_back({first + s, mass * source_.secret_prior[s] * (lifts[s] - 1) / unit});
      }
      costs.push_back(-mass * std::log(basis.posterior[i]));
    }
    for (std::uint32_t s = 0; s < source_.secrets(); ++s) {
      columns.push_back({{limit, 2 * unit / limit_unit}, {first + s, -1}});
      costs.push_back(0);
    }
  }

  const Source& source_;
  const std::vector<Allowance>& allowances_;
  std::vector<double> units_;
};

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

std::optional<Filling> fill(const Source& source, const std::vector<Slot>& slots,
                            const std::vector<Allowance>& allowances, Precision precision,
                            Budget& budget) {
  if (!covers_every_value(source, slots)) {
    return std::nullopt;
  }
  const Layout layout(source, slots, allowances);
  LinearProgram program(layout.rows);
  program.add_columns(layout.columns);
  // A typical cost is then about 1.
  const auto scale = static_cast<double>(source.inputs());
  for (std::size_t column = 0; column < layout.costs.size(); ++column) {
    program.set_cost(column, scale * layout.costs[column]);
  }
  if (!program.solve(LinearProgram::Method::kDual, budget)) {
    return std::nullopt;
  }
  const std::vector<double> values =
      precision == Precision::kFull ? program.refined_values(budget)
                                    : std::vector(program.values().begin(), program.values().end());
  Filling filling{Mixture(slots.size())};
  for (std::size_t u = 0; u < slots.size(); ++u) {
    for (std::size_t i = 0; i < source.secrets(); ++i) {
      const std::size_t column = 2 * source.secrets() * u + i;
      const auto y = static_cast<std::uint32_t>(slots[u].basis->useful[i]);
      filling.cost += values[column] * layout.costs[column];
      if (values[column] > kNoise) {
        filling.outputs[u].push_back({y, values[column] * source.mass[y]});
      }
    }
  }
  for (std::size_t y = 0; y < source.inputs(); ++y) {
    filling.prices.push_back(program.duals()[y] / (scale * source.mass[y]));
  }
  return filling;
}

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
