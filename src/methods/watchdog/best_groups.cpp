// A set of values is a bit mask. The best division of a set puts its lowest value in some allowed
// group, and divides the rest in the best way.

#include <cmath>
#include <limits>

#include "methods/watchdog/group_search.h"

namespace leakbound::watchdog {
namespace {

constexpr double kForbidden = std::numeric_limits<double>::infinity();

void members_of(std::size_t set, const Group& values, Group& members) {
  members.clear();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if ((set >> i & 1U) != 0) {
      members.push_back(values[i]);
    }
  }
}

}  // namespace

double best_groups_cost(const Search& search, std::size_t values) {
  const auto n = static_cast<double>(values);
  return std::pow(3.0, n) + std::exp2(n) * search.step_cost * (1 + n / 4);
}

Groups best_groups(Search& search, const Group& values) {
  const std::size_t everything = (std::size_t{1} << values.size()) - 1;
  std::vector<double> as_one(everything + 1);
  std::vector<double> least(everything + 1);
  std::vector<std::size_t> first_group(everything + 1);
  Group members;
  for (std::size_t set = 1; set <= everything; ++set) {
    if (set % 4096 == 0 && search.budget.control().should_stop()) {
      return {values};
    }
    members_of(set, values, members);
    search.load(search.first, members);
    first_group[set] = set;
    // A set that fails as one group has no division either, since merging never makes one fail.
    if (!search.judge.allows(search.first.lifts_after())) {
      least[set] = as_one[set] = kForbidden;
      continue;
    }
    least[set] = as_one[set] = search.first.loss_after();
    const std::size_t others = set & (set - 1);
    for (std::size_t rest = others; rest != 0; rest = (rest - 1) & others) {
      if (const double loss = as_one[set ^ rest] + least[rest]; loss < least[set]) {
        least[set] = loss;
        first_group[set] = set ^ rest;
      }
    }
  }
  search.budget.spend(std::pow(3.0, static_cast<double>(values.size())));
  Groups groups;
  for (std::size_t set = everything; set != 0; set ^= first_group[set]) {
    members_of(first_group[set], values, groups.emplace_back());
  }
  return groups;
}

}  // namespace leakbound::watchdog
