// Among the chances q_s = P(u|s) within the limits that have a given mean m = P(u), the least
// spread are those clamped towards one level, and they minimise every measure at once. What remains
// is a search over m. Each measure is convex in q, or a convex function over a linear one, so its
// least value at m has no local minimum but the global one.

#include "audit/released/least_leakage.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace leakbound {
namespace {

constexpr int kSearchSteps = 48;

class Box {
 public:
  Box(const std::vector<double>& prior, const std::vector<Limits>& limits, double alpha)
      : prior_(prior), limits_(limits), alpha_(alpha) {
    for (std::size_t s = 0; s < prior.size(); ++s) {
      turns_.emplace_back(limits[s].lower, prior[s]);
      turns_.emplace_back(limits[s].upper, -prior[s]);
    }
    std::ranges::sort(turns_);
  }

  [[nodiscard]] double mean_at(double level) const {
    double mean = 0;
    for (std::size_t s = 0; s < prior_.size(); ++s) {
      mean += prior_[s] * chance(s, level);
    }
    return mean;
  }

  /// The inverse of mean_at(), which is piecewise linear.
  [[nodiscard]] double level_at(double mean) const {
    double missing = mean - mean_at(0);
    double slope = 0;
    double level = 0;
    for (const auto& [next, change] : turns_) {
      const double gain = slope * (next - level);
      if (gain > 0 && gain >= missing) {
        return level + missing / slope;
      }
      missing -= gain;
      slope += change;
      level = next;
    }
    return level;
  }

  [[nodiscard]] LeastLeakage measure(double level) const {
    const double mean = mean_at(level);
    double highest = 0;
    double lowest = 1;
    for (std::size_t s = 0; s < prior_.size(); ++s) {
      highest = std::max(highest, chance(s, level));
      lowest = std::min(lowest, chance(s, level));
    }
    LeastLeakage at{.rise = std::log(highest / mean),
                    .fall = std::log(mean / lowest),
                    .ldp = std::log(highest / lowest)};
    double powers = 0;
    for (std::size_t s = 0; s < prior_.size(); ++s) {
      const double q = chance(s, level);
      const double gain = q / mean - 1;
      powers += prior_[s] * std::pow(q / highest, alpha_);
      at.chi += prior_[s] * gain * gain;
      at.l1 += prior_[s] * std::abs(gain);
      at.nats += prior_[s] * (q * std::log(q / mean) - q + mean);
    }
    at.lift = std::max(at.rise, at.fall);
    at.alpha_lift = at.rise + std::log(powers) / alpha_;
    at.chi = std::sqrt(at.chi);
    at.weighted_l1 = mean * at.l1;
    return at;
  }

 private:
  [[nodiscard]] double chance(std::size_t s, double level) const {
    return std::clamp(level, limits_[s].lower, limits_[s].upper);
  }

  const std::vector<double>& prior_;
  const std::vector<Limits>& limits_;
  double alpha_;
  /// The levels at which the slope of the mean changes, and by how much.
  std::vector<std::pair<double, double>> turns_;
};

/// Golden-section search.
template <typename Function>
double least_between(double low, double high, const Function& function) {
  constexpr double kShrink = std::numbers::phi - 1;
  double left = high - kShrink * (high - low);
  double right = low + kShrink * (high - low);
  double at_left = function(left);
  double at_right = function(right);
  for (int i = 0; i < kSearchSteps && left < right; ++i) {
    if (at_left < at_right) {
      high = std::exchange(right, left);
      left = high - kShrink * (high - low);
      at_right = std::exchange(at_left, function(left));
    } else {
      low = std::exchange(left, right);
      right = low + kShrink * (high - low);
      at_left = std::exchange(at_right, function(right));
    }
  }
  return std::max(0.0, std::min(at_left, at_right));
}

}  // namespace

void LeastLeakage::add(const LeastLeakage& other, double share) {
  lift = std::max(lift, other.lift);
  rise = std::max(rise, other.rise);
  fall = std::max(fall, other.fall);
  alpha_lift = std::max(alpha_lift, other.alpha_lift);
  chi = std::max(chi, other.chi);
  l1 = std::max(l1, other.l1);
  weighted_l1 = std::max(weighted_l1, other.weighted_l1);
  ldp = std::max(ldp, other.ldp);
  nats += share * other.nats;
}

LeastLeakage least_leakage(const std::vector<double>& prior, const std::vector<Limits>& limits,
                           double alpha) {
  const double low = std::ranges::min(limits, {}, &Limits::upper).upper;
  const double high = std::ranges::max(limits, {}, &Limits::lower).lower;
  if (high <= low) {
    return {};  // One chance suits every secret value.
  }
  const Box box(prior, limits, alpha);
  LeastLeakage least{.ldp = std::log(high / low)};
  for (const auto measure :
       {&LeastLeakage::lift, &LeastLeakage::rise, &LeastLeakage::fall, &LeastLeakage::alpha_lift,
        &LeastLeakage::chi, &LeastLeakage::l1, &LeastLeakage::weighted_l1, &LeastLeakage::nats}) {
    least.*measure = least_between(box.mean_at(low), box.mean_at(high), [&](double mean) {
      return box.measure(std::clamp(box.level_at(mean), low, high)).*measure;
    });
  }
  return least;
}

}  // namespace leakbound
