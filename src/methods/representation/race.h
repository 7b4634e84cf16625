#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "model/source.h"

namespace leakbound::representation {

/// The Poisson functional representation, for a Y of finitely many values. Of the points of the
/// Poisson process, only the first that is marked with each y can win. So a race gives each y one
/// time Z(y) ~ Exp(1), which all secret values share, and f(s) is the y of least Z(y) / P(y|s).
/// Then f(s) has the law P(Y|s), and secret values with similar laws tend to get the same y.
///
/// The races are seeded, so that a design repeats. They choose only which outputs exist, which is
/// public, and have no part in drawing a row's output.
class Race {
 public:
  explicit Race(std::size_t useful_values) : swiftness_(useful_values) {}

  /// Draws new times.
  void start();
  /// 1 / Z(y). The winner for s has the greatest product of this and P(y|s).
  [[nodiscard]] double swiftness(std::uint32_t y) const { return swiftness_[y]; }
  /// One whole race, for these distributions of Y. An empty one gets 0.
  std::vector<std::uint32_t> run(const std::vector<Sparse>& rows);

  /// What a race over so many cells costs, in the units of a Budget.
  [[nodiscard]] double work(std::size_t cells) const;
  [[nodiscard]] std::size_t runs() const { return runs_; }

 private:
  std::mt19937_64 random_{1};
  std::vector<double> swiftness_;
  std::size_t runs_ = 0;
};

}  // namespace leakbound::representation
