#include "solver/regions/several.h"

#include <algorithm>
#include <cmath>

#include "base/mixing.h"

namespace leakbound {
namespace {

std::size_t lifts_in(const Several& several) {
  std::size_t count = 1;
  for (const Several::Part& part : several.parts) {
    count = std::max<std::size_t>(count, std::ranges::max(part.places) + 1);
  }
  return count;
}

}  // namespace

double Several::Part::own_lifts(std::span<const double> all, std::vector<double>& own) const {
  own.resize(prior.size());
  double chance = 0;
  for (std::size_t s = 0; s < own.size(); ++s) {
    own[s] = earlier_chances[s] * all[places[s]];
    chance += prior[s] * own[s];
  }
  for (double& lift : own) {
    lift = chance > 0 ? lift / chance : 1;
  }
  return chance;
}

bool Several::allows(std::span<const double> lifts, double probability) const {
  std::vector<double> own;
  return std::ranges::all_of(parts, [&](const Part& part) {
    const double chance = part.own_lifts(lifts, own);
    return chance == 0 || part.region.allows(own, part.prior, probability * chance);
  });
}

Sparse Several::uses(std::span<const double> lifts) const {
  std::vector<double> amounts(levels.size());
  std::vector<double> own;
  for (const Part& part : parts) {
    if (part.region.is_per_output()) {
      continue;
    }
    const double weight = part.share * part.own_lifts(lifts, own);
    std::size_t limit = part.first_limit;
    if (part.region.shape != Region::Shape::kPairs) {
      amounts[limit] += weight * part.region.divergence_of(own, part.prior);
      continue;
    }
    // Over all outputs the differences cancel, so their positive parts make the total variation.
    for (std::size_t s = 1; s < own.size(); ++s) {
      for (std::size_t other = 0; other < s; ++other) {
        amounts[limit++] += weight * std::max(own[s] - own[other], 0.0);
      }
    }
  }
  return to_sparse(amounts);
}

Region Several::likely_inner_box() const {
  constexpr int kCorners = 32;
  constexpr double kShrinking = 0.8;
  Region whole{.shape = Region::Shape::kSeveral, .several = std::make_shared<const Several>(*this)};
  std::vector<double> lifts(lifts_in(*this));
  SearchRandom random(1);
  double width = 4;
  for (int passed = 0; passed < kCorners;) {
    std::ranges::generate(lifts, [&] { return std::exp(random.below(2) == 0 ? width : -width); });
    const bool is_inside = whole.allows_alone(lifts, {});
    passed = is_inside ? passed + 1 : 0;
    width *= is_inside ? 1 : kShrinking;
    if (width < 1e-7) {
      return Region::point();
    }
  }
  return {.lowest = std::exp(-kShrinking * width), .highest = std::exp(kShrinking * width)};
}

void Several::admit_silence(double slack) {
  const std::vector<double> silent(lifts_in(*this), 1);
  std::vector<double> own;
  for (Part& part : parts) {
    Region& region = part.region;
    if (region.is_point()) {
      // The earlier output is independent of the secret, but for rounding.
      std::ranges::fill(part.earlier_chances, std::ranges::max(part.earlier_chances));
      continue;
    }
    part.own_lifts(silent, own);
    const auto [least, most] = std::ranges::minmax(own);
    if (least == most) {
      continue;
    }
    if (region.shape == Region::Shape::kBall) {
      region.level = std::max(region.level, region.divergence_of(own, part.prior) * (1 + slack));
    }
    const double floor = region.shape == Region::Shape::kRatio ? least / most : least;
    region.lowest = std::min(region.lowest, floor * (1 - slack));
    region.highest = std::max(region.highest, most * (1 + slack));
  }
  for (const auto& [limit, amount] : uses(silent)) {
    levels[limit] = std::max(levels[limit], amount * (1 + slack));
  }
}

}  // namespace leakbound
