#include "methods/watchdog/widening.h"

#include <algorithm>
#include <utility>

#include "methods/watchdog/alpha_lift.h"
#include "methods/watchdog/pile.h"

namespace leakbound::watchdog {

Group high_risk_values(const Judge& judge) {
  Group values = all_values(judge.source());
  std::erase_if(values, [&](std::size_t y) { return judge.allows_group({y}); });
  return values;
}

Groups widened_watchdog(const Judge& judge) {
  const Source& source = judge.source();
  const Group high_risk = high_risk_values(judge);
  if (high_risk.empty()) {
    return with_merged(source, {});
  }
  std::vector<double> risk;
  risk.reserve(source.inputs());
  for (std::size_t y = 0; y < source.inputs(); ++y) {
    risk.push_back(judge.risk(lifts_of(source, output_of(source, {y}))));
  }
  Group order = by_decreasing(source, risk);
  std::erase_if(order, [&](std::size_t y) { return std::ranges::binary_search(high_risk, y); });

  Group merged = high_risk;
  Pile pile(source);
  for (const std::size_t y : merged) {
    pile.add(part_of(source, y));
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    const std::size_t y = order[next];
    // Equal risks cross a threshold together, so the result does not depend on the values' names.
    const bool is_tied = next > 0 && same_risk(risk[y], risk[order[next - 1]]);
    if (!is_tied && judge.allows(pile.lifts_after())) {
      break;
    }
    merged.push_back(y);
    pile.add(part_of(source, y));
  }
  return with_merged(source, std::move(merged));
}

}  // namespace leakbound::watchdog
