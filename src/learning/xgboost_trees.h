// The one place that calls XGBoost. It trains trees, and hands them over as plain data.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "coding/encoder.h"

namespace leakbound {

/// A score of this size is one unit of log-odds, or one standard deviation of an amount.
inline constexpr double kScoreUnit = 128;

struct TrainingRows {
  std::size_t columns = 0;
  /// Row after row. Each is a whole number below 256.
  std::vector<float> places{};
  std::vector<float> labels{};
  /// Whether the labels are 0 or 1, and the trees are to give log-odds.
  bool is_chance = false;
  /// The chance or the amount that the trees add to.
  double base = 0;
};

/// On one thread, so that the result repeats. It ends early when `goes_on` says no after a tree.
std::vector<Tree> train_trees(const TrainingRows& rows, std::size_t trees, double rate,
                              const std::function<bool()>& goes_on);

}  // namespace leakbound
