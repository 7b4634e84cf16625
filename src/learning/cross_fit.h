// Boosted trees that predict some labels, with each row scored by trees that have not seen it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "learning/features.h"
#include "solver/core/control.h"

namespace leakbound {

inline constexpr std::size_t kFolds = 3;

/// What one score is to predict.
struct Labels {
  /// For each row: 0 or 1, or an amount with a mean of 0 and a spread of 1.
  std::vector<float> values;
  bool is_chance = true;
  /// For a chance: the class that 1 stands for, and the one that 0 does if there are only two.
  std::uint32_t of_class = 0;
  std::optional<std::uint32_t> other_class{};
};

/// For each of the commonest classes, whether a row has it; of two classes, only for the second.
std::vector<Labels> labels_of_classes(std::span<const std::uint32_t> classes);

/// Extreme amounts are pulled in, and missing ones count as the mean.
Labels labels_of_amounts(std::span<const std::optional<double>> amounts);

struct CrossFit {
  /// One for each fold, for each of the labels in turn. A new row's score is the sum of the three.
  std::vector<Forest> forests{};
  /// By label and row: three times the score from the one forest that has not seen the row.
  std::vector<std::vector<std::int32_t>> scores{};
  /// By label: the log-odds or the amount at a score of zero, and whether it is a chance.
  std::vector<double> bases{};
  std::vector<bool> are_chances{};

  /// The chance, or the amount.
  [[nodiscard]] double predicted(std::size_t label, std::size_t row) const;
};

/// `folds` has each row's, below kFolds. Each forest has at most `trees`, and stops growing where
/// more would predict the rows that it has not seen worse. No result depends on the threads.
CrossFit cross_fit(const Features& features, std::span<const Labels> labels,
                   std::span<const std::uint8_t> folds, std::size_t trees, Control& control);

}  // namespace leakbound
