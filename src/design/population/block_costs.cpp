#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "design/accuracy/loss.h"
#include "design/population/blocks.h"
#include "leakbound/error.h"

namespace leakbound::population {
namespace {

// In multiples of the dearest move that is allowed.
constexpr double kCostOfForbidden = 1e4;

// A block releases its own values. A class of many lends only its heaviest, unless all must occur.
void choose_values(const Problem& problem, const NumberedCounts& numbered, Block& block) {
  std::map<std::uint32_t, double> masses;
  for (std::size_t c = 0; c < block.members.size(); ++c) {
    const Sparse members = normalised(masses_of(block.members[c], numbered.source));
    for (std::size_t i = 0; i < (problem.keep_distribution ? members.size() : 1); ++i) {
      masses[numbered.useful_of[members[i].index]] += block.source.mass[c] * members[i].value;
    }
  }
  if (problem.confidence && masses.size() * numbered.source.inputs() > 2 * kMostKernelEntries) {
    throw InputError(fmt::format(
        "with a confidence, {} useful values are too many to keep the distribution of; bin "
        "numbers into ranges, name fewer columns, or stop keeping the distribution",
        masses.size()));
  }
  for (const auto& [value, mass] : masses) {
    block.values.push_back(value);
    if (problem.keep_distribution) {
      block.value_masses.push_back(mass);
    }
  }
}

void price_values(const NumberedCounts& numbered, const MoveCosts& costs, double typical,
                  Block& block) {
  double dearest = 1;
  for (const std::uint32_t value : block.values) {
    std::vector<double>& row = block.costs.emplace_back();
    for (const Sparse& members : block.members) {
      double cost = 0;
      for (const auto& [x, share] : normalised(masses_of(members, numbered.source))) {
        cost += share * costs.of({x, value}) / typical;
      }
      row.push_back(cost);
      dearest = std::isfinite(cost) ? std::max(dearest, cost) : dearest;
    }
  }
  // A price in place of a ban lets the search start from a mechanism that says nothing.
  for (std::vector<double>& row : block.costs) {
    std::ranges::replace(row, kForbidden, kCostOfForbidden * dearest);
  }
}

}  // namespace

void add_costs(const Problem& problem, const NumberedCounts& numbered, const MoveCosts& costs,
               std::vector<Block>& blocks) {
  const double typical = typical_cost(costs, numbered.source.inputs());
  for (Block& block : blocks) {
    for (Block* version = &block; version != nullptr; version = version->coarse.get()) {
      choose_values(problem, numbered, *version);
      price_values(numbered, costs, typical, *version);
    }
  }
}

}  // namespace leakbound::population
