#include "certify/same_rows.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/wording.h"
#include "coding/encoder.h"
#include "coding/rules.h"
#include "model/columns.h"

namespace leakbound {

bool nearly_equal_design(const Counts& counts, const Counts& design) {
  std::map<Cells, double> differences;
  double noise = 0;
  for (const auto& [cells, weight] : design) {
    differences[cells] = weight.to_double();
    noise += std::sqrt(weight.to_double());
  }
  for (const auto& [cells, weight] : counts) {
    differences[cells] -= weight.to_double();
  }
  double distance = 0;
  for (const auto& [cells, difference] : differences) {
    distance += std::abs(difference);
  }
  return distance < std::min(design.total().to_double() / 100, noise / 4);
}

bool was_learned_from(const Counts& counts, const MechanismSpec& spec) {
  const Columns columns =
      union_of({spec.useful, has_columns(counts.columns(), spec.secret) ? spec.secret : Columns()});
  return spec.learned &&
         nearly_equal_design(counts.select(columns), spec.learned->whole_table.select(columns));
}

std::optional<Message> warn_of_learned_rows(const Counts& counts, const MechanismSpec& spec,
                                            const Counts& held_out) {
  // With this many nats, a chi-squared statistic raises a false alarm about once in a thousand
  // times.
  constexpr double kNats = 7;
  constexpr double kLeastShareMoved = 0.1;
  constexpr double kFewestRows = 50;
  if (!spec.learned || !counts_rows(counts) || counts.size() == 0) {
    return std::nullopt;
  }
  if (was_learned_from(recode(counts, spec.coding), spec)) {
    return message(
        "learned-from-these-rows",
        "the mechanism was learned from these very rows, so its confidence does not cover them: "
        "trees treat the rows that they have seen differently. For features to train a model on, "
        "use other rows, or fit_transform of leakbound.sklearn.Releaser in Python");
  }
  std::map<Cells, std::pair<double, double>> rows;
  for (const auto& [cell, weight] : counts.select(spec.useful)) {
    rows[cell].first = weight.to_double();
  }
  for (const auto& [cell, weight] : held_out.select(spec.useful)) {
    rows[cell].second = weight.to_double();
  }
  const double now = counts.total().to_double();
  const double then = held_out.total().to_double();
  double statistic = 0;
  double moved = 0;
  for (const auto& [cell, both] : rows) {
    const double difference = both.first / now - both.second / then;
    statistic += difference * difference * now * then / (both.first + both.second);
    moved += std::abs(difference) / 2;
  }
  const auto freedom = static_cast<double>(rows.size() - 1);
  // With less than a row for each cell, the statistic is far from its usual distribution.
  if (now < std::max(freedom, kFewestRows) || moved < kLeastShareMoved ||
      statistic < freedom + 2 * std::sqrt(freedom * kNats) + 2 * kNats) {
    return std::nullopt;
  }
  return message(
      "population-drift",
      "these rows are unlike those that the mechanism was certified on: about {} of them would "
      "have "
      "to change cells to match. The confidence is only for the same population, and is not "
      "claimed for them. Check that the "
      "columns are written as they were, and otherwise learn again",
      percent(moved));
}

}  // namespace leakbound
