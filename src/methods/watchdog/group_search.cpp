#include "methods/watchdog/group_search.h"

#include <algorithm>
#include <limits>

#include "methods/watchdog/alpha_lift.h"
#include "model/criterion_traits.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound::watchdog {

using Shape = Region::Shape;

Judge::Judge(const Source& source, const Criterion& criterion, double margin)
    : source_(&source),
      criterion_(criterion),
      region_(regions_of(criterion, margin).accepted),
      takes_sides_(traits_of(criterion).takes_sides) {
  for (const double prior : source.secret_prior) {
    weights_.push_back(std::sqrt(prior));
  }
}

bool Judge::allows(const std::vector<double>& lifts) const {
  return region_.allows(lifts, source_->secret_prior);
}

bool Judge::allows_group(const Group& group) const {
  return allows(lifts_of(*source_, output_of(*source_, group)));
}

double Judge::risk(const std::vector<double>& lifts) const {
  if (criterion_.alpha) {
    return log_alpha_lift(to_sparse(lifts), source_->secret_prior, *criterion_.alpha);
  }
  if (region_.shape == Shape::kBall) {
    return region_.divergence_of(lifts, source_->secret_prior);
  }
  const auto [least, greatest] = std::ranges::minmax(lifts);
  if (region_.shape == Shape::kRatio) {
    return std::log(greatest) - std::log(least);
  }
  const double above = std::log(greatest) - criterion_.epsilon_upper.value_or(criterion_.epsilon);
  const double below = -std::log(least) - criterion_.epsilon_lower.value_or(criterion_.epsilon);
  return takes_sides_ ? std::max(above, below) : above;
}

double Judge::excess(const std::vector<double>& lifts) const {
  if (region_.shape == Shape::kBall) {
    if (criterion_.alpha) {
      return std::max(std::exp(risk(lifts)) - std::exp(criterion_.epsilon), 0.0);
    }
    const double divergence = region_.divergence_of(lifts, source_->secret_prior);
    return std::max(region_.divergence.is_smooth()
                        ? std::sqrt(divergence) - std::sqrt(region_.level)
                        : divergence - region_.level,
                    0.0);
  }
  const bool is_ratio = region_.shape == Shape::kRatio;
  const double greatest = is_ratio ? std::ranges::max(lifts) : 0;
  const double floor = is_ratio ? region_.lowest * greatest : region_.lowest;
  const double ceiling = is_ratio ? greatest : region_.highest;
  double total = 0;
  for (std::size_t s = 0; s < lifts.size(); ++s) {
    total += weights_[s] * std::max({lifts[s] - ceiling, floor - lifts[s], 0.0});
  }
  return total;
}

std::uint32_t Judge::scarcest(const std::vector<double>& lifts) const {
  // Under a floor even the rarest secret value must be found; otherwise the common ones matter.
  const bool has_floor = region_.shape != Shape::kBall && region_.lowest > 0;
  const auto need = [&](std::size_t s) { return (1 - lifts[s]) * (has_floor ? 1 : weights_[s]); };
  std::uint32_t scarcest = 0;
  for (std::uint32_t s = 1; s < lifts.size(); ++s) {
    scarcest = need(s) > need(scarcest) ? s : scarcest;
  }
  return scarcest;
}

double Judge::cost() const {
  return 40 + static_cast<double>(weights_.size()) * (criterion_.alpha ? 30 : 4);
}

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
