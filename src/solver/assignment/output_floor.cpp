#include "solver/assignment/output_floor.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace leakbound {
namespace {

using Shape = Region::Shape;

// The least of slope (l - 1) + weight f(l) over a range of lifts l, from below, and where it is.
std::pair<double, double> least_over_lifts(const Divergence& f, double slope, double weight,
                                           std::pair<double, double> range) {
  const auto value = [&](double lift) { return slope * (lift - 1) + weight * f.value(lift); };
  const auto rise = [&](double lift) { return slope + weight * f.slope(lift); };
  // f is least at 1, so the linear term decides the side.
  auto [left, right] = slope > 0 ? std::pair{range.first, 1.0} : std::pair{1.0, range.second};
  if (!f.is_smooth() || weight == 0) {
    const double end = slope > 0 ? left : right;
    return value(end) < 0 ? std::pair{value(end), end} : std::pair{0.0, 1.0};
  }
  for (int halving = 0; halving < 60 && right - left > 1e-10 * std::abs(right - 1); ++halving) {
    const double middle = left >= 1 && right > 4 * left ? std::sqrt(left * right)  //
                                                        : (left + right) / 2;
    (rise(middle) > 0 ? right : left) = middle;
  }
  // A convex function lies above its tangent.
  return {value(right) - std::max(rise(right), 0.0) * (right - left), right};
}

}  // namespace

double typical_step(const Region& region, double prior) {
  return std::sqrt(2 * region.level / prior);
}

OutputFloor::OutputFloor(std::vector<double> prior, Region region)
    : prior_(std::move(prior)), region_(std::move(region)) {
  for (const double p : prior_) {
    // The ranges are rounded outwards, since the bounds rest on them.
    const auto [lowest, highest] = region_.lift_range(p * (1 - kFewUlps));
    const double slack = region_.is_point() ? 0 : kFewUlps;
    ranges_.emplace_back(std::max(lowest - slack, 0.0), highest * (1 + slack));
  }
}

OutputFloor::Proof OutputFloor::prove(const Prices& prices) const {
  const double neutral = std::accumulate(prices.links.begin(), prices.links.end(), 0.0);
  if (region_.shape == Shape::kWeighted) {
    return {.floor = neutral, .allowance = weighted_allowance(prices)};
  }
  if (region_.shape == Shape::kRatio) {
    return {.floor = ratio_floor(prices.links)};
  }
  if (!prices.level) {
    return {.floor =
                region_.shape == Shape::kAverage ? neutral : neutral + box_floor(prices.links)};
  }
  Proof proof = divergence_floor(prices);
  proof.floor += neutral;
  return proof;
}

// The lifts average to 1, so for any g the least of sum_s link(s) (l(s) - 1) is at least that of
// sum_s (link(s) - g P(s)) (l(s) - 1) over each range. The best g cancels one of the terms.
double OutputFloor::box_floor(std::span<const double> links) const {
  double best = -kUnbounded;
  for (std::size_t cancelled = 0; cancelled < links.size(); ++cancelled) {
    const double balance = links[cancelled] / prior_[cancelled];
    double floor = 0;
    for (std::size_t s = 0; s < links.size(); ++s) {
      const double slope = s == cancelled ? 0 : links[s] - balance * prior_[s];
      floor += slope * ((slope > 0 ? ranges_[s].first : ranges_[s].second) - 1);
    }
    best = std::max(best, floor);
  }
  return best;
}

// At a corner some secret values have the greatest lift and the others the least. The best corner
// gives the greatest to those whose links are cheapest for their prior.
double OutputFloor::ratio_floor(std::span<const double> links) const {
  std::vector<std::size_t> order(links.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return links[a] / prior_[a] < links[b] / prior_[b];
  });
  const double lowest = region_.lowest * (1 - kFewUlps);
  double cost = lowest * std::accumulate(links.begin(), links.end(), 0.0);
  double mass = lowest;
  double floor = kUnbounded;
  for (const std::size_t s : order) {
    cost += (1 - lowest) * links[s];
    mass += (1 - lowest) * prior_[s];
    floor = std::min(floor, cost / mass);
  }
  return floor;
}

// With d(s) = P(v|s) - P(v), the criterion is sum_s P(s) |d(s)| <= level. Its multiplier pays for
// most of each link, and what is left over is charged at the largest that d(s) can be.
double OutputFloor::weighted_allowance(const Prices& prices) const {
  const double weight = prices.level.value_or(0);
  double allowance = weight * region_.level;
  for (std::size_t s = 0; s < prior_.size(); ++s) {
    const double slope = std::abs(prices.links[s] - prices.balance * prior_[s]);
    allowance +=
        std::max(slope - weight * prior_[s], 0.0) * std::min(1.0, region_.level / prior_[s]);
  }
  return allowance;
}

// Given multipliers for the balance and the level, the lifts can be chosen one at a time.
OutputFloor::Proof OutputFloor::divergence_floor(const Prices& prices) const {
  const double weight = prices.level.value_or(0);
  Proof proof{.floor = region_.shape == Shape::kBall ? -weight * region_.level : 0};
  for (std::size_t s = 0; s < prior_.size(); ++s) {
    const auto [least, lift] =
        least_over_lifts(region_.divergence, prices.links[s] - prices.balance * prior_[s],
                         weight * prior_[s], ranges_[s]);
    proof.floor += least;
    proof.lifts.push_back(lift);
  }
  if (region_.shape == Shape::kBall) {
    proof.floor = std::max(proof.floor, box_floor(prices.links));
  }
  return proof;
}

double OutputFloor::shared_allowance(std::optional<double> level_price,
                                     std::span<const double> largest_links) const {
  if (region_.shape != Shape::kAverage) {
    return 0;
  }
  if (level_price) {
    return *level_price * region_.level;
  }
  // By Pinsker's inequality the sum over v of |P(v|s) - P(v)| is at most sqrt(2 level / P(s)).
  double allowance = 0;
  for (std::size_t s = 0; prior_.size() > 1 && s < prior_.size(); ++s) {
    allowance += largest_links[s] * typical_step(region_, prior_[s]);
  }
  return allowance;
}

}  // namespace leakbound
