#include "certify/sum_tail.h"

#include <cmath>
#include <numbers>

namespace leakbound {

// The true variance may be anything up to its limit. Bernstein's inequality covers the smaller
// ones. For the others the Berry-Esseen theorem is tighter: the chance is within
// 0.56 * step / deviation of a normal tail (Shevtsova, 2010, for terms that need not be alike).
bool is_beyond_chance(double distance, const SumSpread& spread, double of_risk) {
  constexpr double kBerryEsseen = 0.56;
  constexpr double kRounding = 1e-9;
  constexpr int kPieces = 4;
  if (spread.step <= 0 || !(distance > 0)) {
    return distance >= 0 && spread.step <= 0;
  }
  distance *= 1 - kRounding;
  const double covered = distance * (distance / (2 * of_risk) - spread.step / 3);
  if (covered >= spread.variance || covered <= 0) {
    return covered >= spread.variance;
  }
  // One of the two terms grows with the deviation and the other falls, so each piece of the range
  // takes each at its worse end.
  const auto deviation = [&](int piece) {
    return std::lerp(std::sqrt(covered), std::sqrt(spread.variance), 1.0 * piece / kPieces);
  };
  for (int piece = 0; piece < kPieces; ++piece) {
    const double normal = std::erfc(distance / deviation(piece + 1) / std::numbers::sqrt2) / 2;
    if (normal + kBerryEsseen * spread.step / deviation(piece) >
        std::exp(-of_risk) * (1 - kRounding)) {
      return false;
    }
  }
  return true;
}

}  // namespace leakbound
