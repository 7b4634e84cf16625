// Growing groups one by one can use up a rare secret value early, and leave huge groups at the end.
// Dealing shares every secret value out evenly instead, so each hand resembles the whole.

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "methods/watchdog/group_search.h"

namespace leakbound::watchdog {
namespace {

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
