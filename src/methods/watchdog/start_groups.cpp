#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>

#include "methods/watchdog/group_search.h"

namespace leakbound::watchdog {
namespace {

// A set of values is a bit mask. The best division of a set puts its lowest value in some allowed
// group, and divides the rest in the best way.

constexpr double kForbidden = std::numeric_limits<double>::infinity();

void members_of(std::size_t set, const Group& values, Group& members) {
  members.clear();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if ((set >> i & 1U) != 0) {
      members.push_back(values[i]);
    }
  }
}

// Growing groups one by one can use up a rare secret value early, and leave huge groups at the end.
// Dealing shares every secret value out evenly instead, so each hand resembles the whole.

constexpr std::size_t kMostHands = 512;

Groups blocks_of(Search& search, const Group& values) {
  Groups blocks;
  Groups open{values};
  while (!open.empty()) {
    Group block = std::move(open.back());
    open.pop_back();
    Groups halves = block.size() > kMostHands ? dealt_groups(search, block, 2, 0) : Groups{};
    if (halves.size() == 2 && std::isfinite(search.loss_of(halves))) {
      std::ranges::move(halves, std::back_inserter(open));
    } else {
      blocks.push_back(std::move(block));
    }
  }
  return blocks;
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

Groups dealt_groups(Search& search, const Group& values, std::size_t hands, double noise) {
  const std::vector<double>& weights = search.judge.weights();
  std::vector<std::pair<double, std::size_t>> order;
  order.reserve(values.size());
  for (const std::size_t y : values) {
    double size = 0;
    for (const auto& [s, lifted] : search.parts[y].lifted) {
      size += weights[s] * lifted * lifted;
    }
    order.emplace_back(-size * (1 + noise * search.uniform()), y);
  }
  std::ranges::sort(order);

  // Each value, the largest first, goes where it adds least to the hands' sum of squares.
  Groups groups(hands);
  Matrix held(weights.size(), std::vector<double>(hands));
  std::vector<double> overlap(hands);
  for (const auto& [size, y] : order) {
    const Sparse& lifted = search.parts[y].lifted;
    std::ranges::fill(overlap, 0);
    for (const auto& [s, amount] : lifted) {
      for (std::size_t hand = 0; hand < hands; ++hand) {
        overlap[hand] += amount * held[s][hand];
      }
    }
    const auto hand = static_cast<std::size_t>(std::ranges::min_element(overlap) - overlap.begin());
    for (const auto& [s, amount] : lifted) {
      held[s][hand] += weights[s] * amount;
    }
    groups[hand].push_back(y);
    search.budget.spend(100 + static_cast<double>(hands * (lifted.size() + 1)));
  }
  std::erase(groups, Group{});
  return groups;
}

Groups dealt_and_grown(Search& search, const Group& values, std::size_t candidates) {
  Groups groups;
  for (const Group& block : blocks_of(search, values)) {
    Groups best{block};
    double least = search.loss_of(best);
    // Far past the number of groups that can be allowed, more of them only take longer.
    const auto most_hands = [&] {
      return std::min({block.size(), 4 * best.size() + 16, kMostHands});
    };
    for (std::size_t hands = 2; hands <= most_hands() && !search.budget.exhausted();
         hands += (hands + 3) / 4) {
      Groups tried = grown_groups(search, dealt_groups(search, block, hands, 0), candidates, 0);
      if (const double loss = search.loss_of(tried); loss < least) {
        least = loss;
        best = std::move(tried);
      }
    }
    std::ranges::move(best, std::back_inserter(groups));
  }
  return groups;
}

}  // namespace leakbound::watchdog
