#include "coding/merging.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/cell_text.h"
#include "coding/missing.h"
#include "model/lookalikes.h"

namespace leakbound {

Cells merged_values(const Counts& counts, const CodingRules& rules) {
  std::map<std::string, std::pair<double, std::string>> heaviest;
  const auto offer = [&](const std::string& cell, double weight) {
    if (standard_number(cell) ? rules.merge_numbers : rules.merge_spellings) {
      auto& best = heaviest[standard_form(cell)];
      best = weight > best.first ? std::pair(weight, cell) : best;
    }
  };
  for (const std::string& marker : given_markers(rules, counts.columns().front())) {
    offer(marker, HUGE_VAL);
  }
  for (const auto& [cells, weight] : counts) {
    offer(cells.front(), std::max(weight.to_double(), 1e-300));
  }
  Cells values;
  for (auto& [form, best] : heaviest) {
    values.push_back(std::move(best.second));
  }
  std::ranges::sort(values);
  return values;
}

}  // namespace leakbound
