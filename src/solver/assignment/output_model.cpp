#include "solver/assignment/output_model.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace leakbound {
namespace {

using Shape = Region::Shape;

constexpr double kUnbounded = std::numeric_limits<double>::infinity();
// A region this narrow is below the solver's notice, so it aims for independence instead.
constexpr double kNarrowest = 1e-8;
constexpr double kFewUlps = 1e-15;
constexpr double kHugeLift = 100;

// How far a lift strays when its secret value alone uses up an average level, to second order.
double typical_step(const Region& region, double prior) {
  return std::sqrt(2 * region.level / prior);
}

double widest_step(const Region& region, const std::vector<double>& prior) {
  const double rarest = *std::min_element(prior.begin(), prior.end());
  if (region.shape == Shape::kAverage) {
    return typical_step(region, rarest);
  }
  if (region.shape == Shape::kWeighted) {
    return region.level / rarest;
  }
  const auto [lowest, highest] = region.lift_range(rarest);
  return highest - lowest;
}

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

OutputModel::OutputModel(std::vector<double> prior, const Regions& regions, double scale)
    : prior_(std::move(prior)), stated_(regions.stated), aimed_(regions.aimed), scale_(scale) {
  if (prior_.size() == 1 || widest_step(aimed_, prior_) < kNarrowest) {
    aimed_ = Region::point();
  }
  for (const double p : prior_) {
    // The stated ranges are rounded outwards, since the bounds rest on them.
    const auto [lowest, highest] = stated_.lift_range(p * (1 - kFewUlps));
    const double slack = stated_.is_point() ? 0 : kFewUlps;
    stated_ranges_.emplace_back(std::max(lowest - slack, 0.0), highest * (1 + slack));
    aimed_ranges_.push_back(aimed_.lift_range(p));
    add_row(0, 0);
  }
  if (aimed_.is_point()) {
    add_rays({std::vector<double>(prior_.size(), 1)});
  } else if (prior_.size() == 2 && aimed_.is_per_output()) {
    // With two secret values any region is an interval, and an output a mix of its two ends.
    const std::size_t rare = prior_[0] < prior_[1] ? 0 : 1;
    const auto end = [&](double lift) {
      std::vector<double> ray(2, std::max(1 - (lift - 1) * prior_[rare] / prior_[1 - rare], 0.0));
      ray[rare] = lift;
      return ray;
    };
    add_rays({end(aimed_ranges_[rare].first), end(aimed_ranges_[rare].second)});
  } else {
    add_separable();
  }
}

std::uint32_t OutputModel::add_row(double lowest, double highest) {
  rows_.push_back({lowest, highest});
  return static_cast<std::uint32_t>(rows_.size() - 1);
}

// link s:  P(v|s) = sum over rays r of w(r) r(s)
void OutputModel::add_rays(const std::vector<std::vector<double>>& rays) {
  for (const auto& ray : rays) {
    const double largest = *std::max_element(ray.begin(), ray.end());
    Piece piece{.column = {}, .basic_for = static_cast<std::uint32_t>(pieces_.size())};
    for (std::uint32_t s = 0; s < ray.size(); ++s) {
      piece.column.push_back({s, -ray[s] / largest});
    }
    pieces_.push_back(std::move(piece));
  }
}

// Each secret value s spreads a base t over lifts l, with shares w(s,l) and the rest at l = 1.
//   link s:   P(v|s) = t + sum_l (l - 1) w(s,l)
//   share s:  sum_l w(s,l) <= t
//   balance:  sum_s P(s) sum_l (l - 1) w(s,l) = 0, which makes t = P(v)
//   level:    sum_s P(s) sum_l f(l) w(s,l) <= level t
// A box has its two ends for lifts, and no level. A ratio has its least lift alone and no balance,
// so t is the greatest P(v|s). The l1 distance is linear on each side of 1 and needs no shares.
// Under kWeighted the level is not multiplied by t, and under kAverage all outputs share it.
void OutputModel::add_separable() {
  const bool has_level = aimed_.shape != Shape::kBox && aimed_.shape != Shape::kRatio;
  curved_ = has_level && aimed_.divergence.is_smooth();
  const bool average = aimed_.shape == Shape::kAverage;
  Piece base;
  for (std::uint32_t s = 0; s < prior_.size(); ++s) {
    base.column.push_back({s, -1});
  }
  // The rows are scaled so that, however narrow the region, only t has small coefficients.
  if (curved_ || !has_level) {
    first_share_row_ = rows_.size();
    for (std::size_t s = 0; s < prior_.size(); ++s) {
      const auto [lowest, highest] = aimed_ranges_[s];
      const double reach =
          average ? typical_step(aimed_, prior_[s]) : std::max(highest - 1, 1 - lowest);
      share_scales_.push_back(std::clamp(reach, kFewUlps, 1.0));
      base.column.push_back({add_row(-kUnbounded, 0), -share_scales_.back()});
    }
  }
  if (aimed_.shape != Shape::kRatio) {
    balance_row_ = add_row(0, 0);
    base.basic_for = balance_row_;
  }
  if (curved_) {
    const double reach = average ? typical_step(aimed_, 1) : aimed_.lift_range(0.5).second - 1;
    level_scale_ = std::clamp(reach, kFewUlps, 1.0) / aimed_.level;
  }
  if (average) {
    level_row_ = rows_.size();
  } else if (aimed_.shape == Shape::kWeighted) {
    level_row_ = add_row(-kUnbounded, aimed_.level * scale_);
  } else if (has_level) {
    level_row_ = add_row(-kUnbounded, 0);
    base.column.push_back({*level_row_, -aimed_.level * level_scale_});
  }
  pieces_.push_back(std::move(base));
  for (std::size_t s = 0; s < prior_.size(); ++s) {
    add_first_steps(s);
  }
}

void OutputModel::add_first_steps(std::size_t s) {
  const auto [lowest, highest] = aimed_ranges_[s];
  std::vector<double> lifts{lowest, highest};
  if (aimed_.shape == Shape::kRatio) {
    lifts = {aimed_.lowest};
  } else if (!first_share_row_) {
    lifts = {0, 2};
  } else if (curved_) {
    const double reach = share_scales_[s];
    lifts = {std::max(1 - reach / 3, lowest), std::min(1 + reach / 3, highest),
             std::max(1 - reach, lowest), std::min(1 + 2 * reach, highest)};
  }
  std::optional<std::uint32_t> basic_for = s;
  for (const double lift : lifts) {
    if (lift != 1) {
      pieces_.push_back(step(s, lift));
      pieces_.back().basic_for = std::exchange(basic_for, std::nullopt);
    }
  }
}

// The column of w(s, lift), scaled so that its link or its share has a coefficient of 1.
OutputModel::Piece OutputModel::step(std::size_t s, double lift) const {
  const auto link = static_cast<std::uint32_t>(s);
  const double share = first_share_row_ ? share_scales_[s] : 0;
  const double unit = std::max(std::abs(lift - 1), share);
  Piece piece{.column = {{link, -(lift - 1) / unit}}};
  if (first_share_row_) {
    piece.column.push_back({*first_share_row_ + link, share / unit});
  }
  if (balance_row_) {
    piece.column.push_back({*balance_row_, prior_[s] * (lift - 1) / unit});
  }
  if (level_row_) {
    piece.column.push_back(
        {*level_row_, prior_[s] * aimed_.divergence.value(lift) * level_scale_ / unit});
  }
  return piece;
}

std::vector<OutputModel::Piece> OutputModel::pieces_for(std::span<const double> lifts) const {
  std::vector<Piece> pieces;
  for (std::size_t s = 0; curved_ && s < lifts.size(); ++s) {
    if (std::abs(lifts[s] - 1) > 1e-6 * share_scales_[s]) {
      pieces.push_back(step(s, lifts[s]));
    }
  }
  return pieces;
}

LinearProgram::Row OutputModel::shared_row() const {
  return {-kUnbounded, aimed_.shape == Shape::kAverage ? aimed_.level * level_scale_ * scale_ : 0};
}

double OutputModel::link_padding(std::size_t s) const {
  return stated_ranges_[s].second > kHugeLift ? 100 * LinearProgram::kTolerance : 0;
}

double OutputModel::level_price(const Duals& duals) const {
  if (!level_row_) {
    return 0;
  }
  const double dual = *level_row_ < rows_.size() ? duals.own[*level_row_] : duals.shared;
  return std::max(-dual, 0.0) * level_scale_;
}

double OutputModel::balance_price(const Duals& duals) const {
  return balance_row_ ? duals.own[*balance_row_] : 0;
}

OutputModel::Price OutputModel::price(const Duals& duals) const {
  const auto links = duals.own.first(prior_.size());
  const double neutral = std::accumulate(links.begin(), links.end(), 0.0);
  if (stated_.shape == Shape::kWeighted) {
    return {.floor = neutral, .allowance = weighted_allowance(duals)};
  }
  if (stated_.shape == Shape::kRatio) {
    return {.floor = ratio_floor(links)};
  }
  if (!level_row_) {
    return {.floor = stated_.shape == Shape::kAverage ? neutral : neutral + box_floor(links)};
  }
  Price price = divergence_price(duals);
  price.floor += neutral;
  return price;
}

// The lifts average to 1, so for any g the least of sum_s link(s) (l(s) - 1) is at least that of
// sum_s (link(s) - g P(s)) (l(s) - 1) over each range. The best g cancels one of the terms.
double OutputModel::box_floor(std::span<const double> links) const {
  double best = -kUnbounded;
  for (std::size_t cancelled = 0; cancelled < links.size(); ++cancelled) {
    const double balance = links[cancelled] / prior_[cancelled];
    double floor = 0;
    for (std::size_t s = 0; s < links.size(); ++s) {
      const double slope = s == cancelled ? 0 : links[s] - balance * prior_[s];
      floor += slope * ((slope > 0 ? stated_ranges_[s].first : stated_ranges_[s].second) - 1);
    }
    best = std::max(best, floor);
  }
  return best;
}

// At a corner some secret values have the greatest lift and the others the least. The best corner
// gives the greatest to those whose links are cheapest for their prior.
double OutputModel::ratio_floor(std::span<const double> links) const {
  std::vector<std::size_t> order(links.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return links[a] / prior_[a] < links[b] / prior_[b];
  });
  const double lowest = stated_.lowest * (1 - kFewUlps);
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
double OutputModel::weighted_allowance(const Duals& duals) const {
  const double weight = level_price(duals);
  double allowance = weight * stated_.level;
  for (std::size_t s = 0; s < prior_.size(); ++s) {
    const double slope = std::abs(duals.own[s] - balance_price(duals) * prior_[s]);
    allowance +=
        std::max(slope - weight * prior_[s], 0.0) * std::min(1.0, stated_.level / prior_[s]);
  }
  return allowance;
}

// Given multipliers for the balance and the level, the lifts can be chosen one at a time.
OutputModel::Price OutputModel::divergence_price(const Duals& duals) const {
  const double weight = level_price(duals);
  Price price{.floor = stated_.shape == Shape::kBall ? -weight * stated_.level : 0};
  for (std::size_t s = 0; s < prior_.size(); ++s) {
    const auto [least, lift] =
        least_over_lifts(stated_.divergence, duals.own[s] - balance_price(duals) * prior_[s],
                         weight * prior_[s], stated_ranges_[s]);
    price.floor += least;
    if (!curved_ || lift == 1) {
      continue;
    }
    Piece piece = step(s, lift);
    double gain = 0;
    for (const auto& [row, coefficient] : piece.column) {
      gain += coefficient * (row < rows_.size() ? duals.own[row] : duals.shared);
    }
    if (gain > 2 * LinearProgram::kTolerance) {
      price.pieces.push_back(std::move(piece));
    }
  }
  if (stated_.shape == Shape::kBall) {
    price.floor = std::max(price.floor, box_floor(duals.own.first(prior_.size())));
  }
  return price;
}

double OutputModel::shared_allowance(double shared_dual,
                                     std::span<const double> largest_links) const {
  if (stated_.shape != Shape::kAverage) {
    return 0;
  }
  if (level_row_) {
    return level_price({.own = {}, .shared = shared_dual}) * stated_.level;
  }
  // The program has no level row to price. By Pinsker's inequality the sum over v of
  // |P(v|s) - P(v)| is at most sqrt(2 level / P(s)).
  double allowance = 0;
  for (std::size_t s = 0; prior_.size() > 1 && s < prior_.size(); ++s) {
    allowance += largest_links[s] * typical_step(stated_, prior_[s]);
  }
  return allowance;
}

}  // namespace leakbound
