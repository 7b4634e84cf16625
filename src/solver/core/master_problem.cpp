#include "solver/core/master_problem.h"

#include <algorithm>

namespace leakbound {

std::size_t MasterProblem::first_limit(std::uint32_t value) const {
  return region.limits_each_output() ? value * region.levels().size() : 0;
}

std::vector<MasterProblem::Row> MasterProblem::rows() const {
  std::vector<Row> all;
  for (std::size_t copy = 0; copy < (region.limits_each_output() ? costs.size() : 1); ++copy) {
    for (const double level : region.levels()) {
      all.push_back({level, level});
    }
  }
  for (const SideLimit& side : sides) {
    all.push_back({side.most, side.size});
  }
  for (const double mass : value_masses) {
    all.push_back({mass, mass, true});
  }
  return all;
}

Sparse MasterProblem::uses(const Sparse& posterior, std::uint32_t value) const {
  Sparse entries;
  if (!region.is_per_output()) {
    entries = region.uses(lifts_of(source, posterior), source.secret_prior);
  }
  for (Entry& entry : entries) {
    entry.index += first_limit(value);
  }
  auto row = static_cast<std::uint32_t>(region.levels().size() *
                                        (region.limits_each_output() ? costs.size() : 1));
  for (const SideLimit& side : sides) {
    if (const double measure = side.measure(posterior); measure != 0) {
      entries.push_back({row, measure});
    }
    ++row;
  }
  if (!value_masses.empty()) {
    entries.push_back({row + value, 1});
  }
  return entries;
}

double MasterProblem::cost(const Sparse& posterior, std::uint32_t value) const {
  return costs.empty() ? uncertainty(source, posterior) : dot(posterior, costs[value]);
}

double MasterProblem::reduced_cost(const Prices& prices, const Sparse& posterior,
                                   std::uint32_t value) const {
  return cost(posterior, value) - dot(posterior, prices.inputs) +
         dot(uses(posterior, value), prices.limits);
}

std::uint32_t MasterProblem::cheapest_value(const Sparse& posterior) const {
  const auto cheapest =
      std::ranges::min_element(costs, {}, [&](const auto& row) { return dot(posterior, row); });
  return static_cast<std::uint32_t>(cheapest - costs.begin());
}

void price_forbidden_moves(std::vector<std::vector<double>>& costs) {
  // In multiples of the dearest move that is allowed.
  constexpr double kCostOfForbidden = 1e4;
  double dearest = 1;
  for (const std::vector<double>& row : costs) {
    for (const double cost : row) {
      dearest = std::isfinite(cost) ? std::max(dearest, cost) : dearest;
    }
  }
  for (std::vector<double>& row : costs) {
    std::ranges::replace(row, HUGE_VAL, kCostOfForbidden * dearest);
  }
}

}  // namespace leakbound
