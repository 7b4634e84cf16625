#include "grouping/main_axis.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace leakbound {
namespace {

constexpr std::size_t kBytes = 256;

/// A scale is one direction, on which half of the ranks are about as far as a changed category.
float along_scale(std::uint8_t place) {
  return (static_cast<float>(place) - kLastRankPlace / 2.0F) * (2.8F / kLastRankPlace);
}

}  // namespace

MainAxis::MainAxis(const Points& points) : points_(points), weights_(points.columns * kBytes) {}

std::span<const float> MainAxis::places(std::span<const std::uint32_t> rows, int steps,
                                        SearchRandom& random) {
  places_.resize(rows.size());
  std::ranges::generate(places_, [&] { return static_cast<float>(random.below(kBytes)); });
  for (int done = 0; done < steps; ++done) {
    centre();
    step(rows);
  }
  return places_;
}

/// Also scales the places, so that they cannot overflow.
void MainAxis::centre() {
  const auto mean = static_cast<float>(std::accumulate(places_.begin(), places_.end(), 0.0) /
                                       static_cast<double>(places_.size()));
  float furthest = 1e-9F;
  for (float& place : places_) {
    place -= mean;
    furthest = std::max(furthest, std::abs(place));
  }
  for (float& place : places_) {
    place /= furthest;
  }
}

void MainAxis::step(std::span<const std::uint32_t> rows) {
  const auto for_each_weight = [&](std::size_t row, const auto& use) {
    const std::span<const std::uint8_t> point = points_[rows[row]];
    for (std::size_t column = 0; column < points_.ranked_columns; ++column) {
      use(weights_[column * kBytes], along_scale(point[column]));
    }
    for (std::size_t column = points_.ranked_columns; column < points_.columns; ++column) {
      use(weights_[column * kBytes + point[column]], 1.0F);
    }
  };
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for_each_weight(row, [own = places_[row]](float& weight, float by) { weight += own * by; });
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    float place = 0;
    for_each_weight(row, [&](float weight, float by) { place += weight * by; });
    places_[row] = place;
  }
  if (rows.size() >= kBytes / 8) {
    std::ranges::fill(weights_, 0.0F);
    return;
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for_each_weight(row, [](float& weight, float /*by*/) { weight = 0; });
  }
}

}  // namespace leakbound
