#include "solver/core/corners.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace leakbound {
namespace {

using Lifts = std::vector<double>;
using Prior = std::vector<double>;

// A proof widens the region by this, to cover the rounding of the table's own lifts.
constexpr double kWidening = 1e-14;

bool has(std::size_t set, std::size_t s) { return ((set >> s) & 1U) != 0; }

// Sets lifts[free] so that the lifts average to 1. Returns whether it then lies in the range.
bool balance(Lifts& lifts, const Prior& prior, std::size_t free, double lowest, double highest) {
  double excess = 0;
  double magnitude = 0;
  for (std::size_t s = 0; s < lifts.size(); ++s) {
    const double term = s == free ? 0 : prior[s] * (lifts[s] - 1);
    excess += term;
    magnitude += std::abs(term);
  }
  const double lift = 1 - excess / prior[free];
  lifts[free] = std::clamp(lift, lowest, highest);
  return std::abs(lift - lifts[free]) <= 1e-15 * (1 + magnitude / prior[free]);
}

// All lifts but one are at an end of the range.
std::set<Lifts> box_corners(const Region& region, const Prior& prior) {
  std::set<Lifts> corners;
  Lifts lifts(prior.size());
  for (std::size_t high = 0; high < std::size_t{1} << prior.size(); ++high) {
    for (std::size_t free = 0; free < prior.size(); ++free) {
      for (std::size_t s = 0; s < prior.size(); ++s) {
        lifts[s] = has(high, s) ? region.highest : region.lowest;
      }
      // Past 1 / P(s) the upper end is out of reach.
      const double highest = std::min(region.highest, 1 / prior[free]);
      if (!has(high, free) && balance(lifts, prior, free, region.lowest, highest)) {
        corners.insert(lifts);
      }
    }
  }
  return corners;
}

// The lifts take two values, as far apart as is allowed.
std::set<Lifts> ratio_corners(const Region& region, const Prior& prior) {
  std::set<Lifts> corners;
  Lifts lifts(prior.size());
  for (std::size_t high = 1; high + 1 < std::size_t{1} << prior.size(); ++high) {
    double mean = 0;
    for (std::size_t s = 0; s < prior.size(); ++s) {
      lifts[s] = has(high, s) ? 1 : region.lowest;
      mean += prior[s] * lifts[s];
    }
    std::for_each(lifts.begin(), lifts.end(), [&](double& lift) { lift /= mean; });
    corners.insert(lifts);
  }
  return corners;
}

// One value gains all that it may. Some others are ruled out, and one more loses the remainder.
std::set<Lifts> l1_corners(const Region& region, const Prior& prior) {
  std::set<Lifts> corners;
  for (std::size_t gainer = 0; gainer < prior.size(); ++gainer) {
    Lifts lifts(prior.size());
    const double raised = 1 + region.level / 2 / prior[gainer];
    lifts[gainer] = std::min(raised, 1 / prior[gainer]);
    if (raised >= (1 - 1e-15) / prior[gainer]) {
      corners.insert(lifts);
    }
    for (std::size_t gone = 0; gone < std::size_t{1} << prior.size(); ++gone) {
      for (std::size_t s = 0; s < prior.size(); ++s) {
        lifts[s] = has(gone, s) ? 0 : 1;
      }
      lifts[gainer] = raised;
      for (std::size_t free = 0; free < prior.size() && !has(gone, gainer); ++free) {
        Lifts corner = lifts;
        if (free != gainer && !has(gone, free) && balance(corner, prior, free, 0, 1)) {
          corners.insert(corner);
        }
      }
    }
  }
  return corners;
}

Lifts two_lifts(const Prior& prior, double rare_lift) {
  const std::size_t rare = rarer_of_two(prior);
  Lifts lifts(2);
  lifts[rare] = rare_lift;
  balance(lifts, prior, 1 - rare, 0, HUGE_VAL);
  // At the far end, only rounding would keep the other lift from zero.
  lifts[1 - rare] = rare_lift >= 1 / prior[rare] ? 0 : lifts[1 - rare];
  return lifts;
}

// Lifts of the rarer value. In the angle whose squared sine is its probability, a tangent errs
// equally everywhere; the steps are finer near the prior, where a small budget keeps the outputs.
std::vector<double> grid(double rare_prior, double level, bool coarse) {
  const double growth = coarse ? 0.045 : 0.03;
  const double longest = coarse ? 0.014 : 0.01;
  const double centre = std::asin(std::sqrt(rare_prior));
  const double near = std::clamp(std::sqrt(level / 2) / 2, 1e-9, centre);
  std::vector<double> lifts{1};
  for (const double side : {-1.0, 1.0}) {
    const double reach = side < 0 ? centre : std::numbers::pi / 2 - centre;
    double offset = 0;
    while (true) {
      const double step = std::min(growth * (near + offset), longest);
      offset += step;
      if (offset + step / 4 >= reach) {
        break;
      }
      lifts.push_back(std::pow(std::sin(centre + side * offset), 2) / rare_prior);
    }
  }
  std::sort(lifts.begin(), lifts.end());
  return lifts;
}

std::vector<Corner> breakpoints(const Region& region, const Prior& prior, Purpose purpose) {
  const std::size_t rare = rarer_of_two(prior);
  const auto divergence = [&](double at) {
    return region.divergence_of(two_lifts(prior, at), prior);
  };
  const auto slope = [&](double at) {
    return prior[rare] *
           (region.divergence.slope(at) - region.divergence.slope(two_lifts(prior, at)[1 - rare]));
  };
  const auto tangent = [&](double at, double lift) {
    return divergence(at) + slope(at) * (lift - at);
  };
  const std::vector<double> points =
      grid(prior[rare], region.level, purpose == Purpose::kQuickProof);
  std::vector<Corner> corners;
  for (std::size_t k = 0; k <= points.size(); ++k) {
    const double left = points[std::max<std::size_t>(k, 1) - 1];
    const double right = points[std::min(k, points.size() - 1)];
    double lift = k == 0 ? 0 : 1 / prior[rare];
    if (left < right) {
      const double crossing =
          left + (divergence(left) - tangent(right, left)) / (slope(right) - slope(left));
      lift = crossing > left && crossing < right ? crossing : (left + right) / 2;
    }
    corners.push_back(
        {two_lifts(prior, lift), purpose == Purpose::kSearch
                                     ? divergence(lift)
                                     : std::min(tangent(left, lift), tangent(right, lift))});
  }
  return corners;
}

std::vector<Corner> interval_ends(const Region& region, const Prior& prior, double widening) {
  const double rare_prior = prior[rarer_of_two(prior)];
  const auto [lowest, highest] = region.lift_range(rare_prior);
  std::vector<Corner> corners{
      {two_lifts(prior, std::max(lowest - widening, 0.0))},
      {two_lifts(prior, std::min(highest * (1 + widening), 1 / rare_prior))}};
  corners.resize(corners[0].lifts == corners[1].lifts ? 1 : 2);
  return corners;
}

}  // namespace

std::size_t rarer_of_two(const std::vector<double>& prior) { return prior[1] < prior[0] ? 1 : 0; }

std::vector<Corner> corners_of(const Region& region, const std::vector<double>& prior,
                               Purpose purpose) {
  if (prior.size() == 2) {
    return region.is_per_output()
               ? interval_ends(region, prior, purpose == Purpose::kSearch ? 0 : kWidening)
               : breakpoints(region, prior, purpose);
  }
  const std::set<Lifts> found = region.shape == Region::Shape::kBox ? box_corners(region, prior)
                                : region.shape == Region::Shape::kRatio
                                    ? ratio_corners(region, prior)
                                    : l1_corners(region, prior);
  std::vector<Corner> corners;
  corners.reserve(found.size());
  for (const Lifts& lifts : found) {
    corners.push_back({lifts});
  }
  return corners;
}

}  // namespace leakbound
