#include "methods/watchdog/group_search.h"

#include <limits>

namespace leakbound::watchdog {

Search::Search(const Judge& criterion, Budget allowance)
    : judge(criterion),
      budget(allowance),
      step_cost(criterion.cost()),
      first(criterion.source()),
      second(criterion.source()) {
  const Source& source = judge.source();
  parts.reserve(source.inputs());
  for (std::size_t y = 0; y < source.inputs(); ++y) {
    parts.push_back(part_of(source, y));
    step_cost += 25 * static_cast<double>(parts.back().targets.size()) /
                 static_cast<double>(source.inputs());
  }
}

void Search::load(Pile& pile, const Group& group) {
  pile.clear();
  for (const std::size_t y : group) {
    pile.add(parts[y]);
  }
  budget.spend(step_cost * (1 + static_cast<double>(group.size()) / 2));
}

double Search::loss_of(const Groups& groups) {
  double loss = 0;
  for (const Group& group : groups) {
    load(first, group);
    if (!judge.allows(first.lifts_after())) {
      return std::numeric_limits<double>::infinity();
    }
    loss += first.loss_after();
  }
  return loss;
}

}  // namespace leakbound::watchdog
