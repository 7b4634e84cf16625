#include "design/core/target_doubts.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/wording.h"
#include "coding/rules.h"
#include "design/core/plan.h"
#include "model/columns.h"
#include "model/source.h"

namespace leakbound {
namespace {

/// Chance must account for this share of the information, and of the target's entropy.
constexpr double kLeastShareByChance = 0.25;
constexpr double kLeastEntropyByChance = 0.01;

/// In nats: how far the term of one class, of that share, in the entropy of so many rows falls
/// short of its true value on average.
double expected_shortfall(double rows, double share) {
  // From here on, the first term of Miller's series is within a few percent.
  constexpr double kManyRows = 10;
  if (share >= 1) {
    return 0;
  }
  if (rows * std::min(share, 1 - share) >= kManyRows) {
    return (1 - share) / (2 * rows);
  }
  // The binomial sum runs over the rarer side, whose counts are small.
  const double rarer = std::min(share, 1 - share);
  double chance = std::pow(1 - rarer, rows);
  double mean = 0;
  for (int count = 0; count <= std::min(rows, 5 * kManyRows); ++count) {
    mean += chance * entropy_term(share <= 0.5 ? count / rows : 1 - count / rows);
    chance *= (rows - count) / (count + 1) * rarer / (1 - rarer);
  }
  return entropy_term(share) - mean;
}

/// For each size, how many values have that many rows.
std::map<double, double> values_by_size(const Counts& counts) {
  std::map<double, double> sizes;
  for (const auto& [cells, rows] : counts) {
    ++sizes[rows.to_double()];
  }
  return sizes;
}

std::optional<Message> warn_of_overfitting(const Counts& counts, const Problem& problem) {
  const double total = counts.total().to_double();
  const auto sizes = values_by_size(counts.select(union_of({problem.keep, problem.useful})));
  double entropy = 0;
  double by_chance = 0;
  for (const auto& [class_rows, classes] : values_by_size(counts.select(problem.target))) {
    entropy += classes * entropy_term(class_rows / total) / kNatsPerBit;
    for (const auto& [rows, values] : sizes) {
      by_chance += classes * values * rows / total * expected_shortfall(rows, class_rows / total) /
                   kNatsPerBit;
    }
  }
  Problem hidden = problem;
  hidden.access = Access::kHidden;
  const double seen = most_information_bits(counts, hidden);
  if (by_chance <= std::max(kLeastShareByChance * seen, kLeastEntropyByChance * entropy)) {
    return std::nullopt;
  }
  return message(
      "target-overfitted",
      "the figures about {} are overfitted: the useful values have so few rows each that pure "
      "noise "
      "would seem to hold {} bits about it, and these hold {}. New rows will keep far less. To "
      "predict a target from many columns, use {} with {}",
      listed(problem.target), figure(by_chance), figure(seen), command("design"), option("learn"));
}

}  // namespace

std::vector<Message> doubts_about_target(const Counts& coded, const Problem& problem) {
  const auto is_among = [&](const Columns& columns) {
    return std::ranges::find_first_of(problem.target, columns) != problem.target.end();
  };
  if (is_among(problem.keep)) {
    return {message(
        "target-is-kept",
        "a column is both a target and kept. It is published as it stands, so the bits about it "
        "count as kept whatever the mechanism does, and the search has no reason to keep anything "
        "for it in the useful columns. Leave it out of {} or of {}",
        option("target"), option("keep"))};
  }
  if (problem.target.empty() || is_among(problem.useful) || !counts_rows(coded)) {
    return {};
  }
  const auto warning = warn_of_overfitting(coded, problem);
  return warning ? std::vector{*warning} : std::vector<Message>();
}

}  // namespace leakbound
