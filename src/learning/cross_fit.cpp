#include "learning/cross_fit.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/parallel.h"
#include "learning/xgboost_trees.h"

namespace leakbound {
namespace {

constexpr std::size_t kMostScoredClasses = 12;
/// One forest trains on at most so many cells. More would add time and memory, and little else.
constexpr std::size_t kMostTrainedCells = 4'000'000;
constexpr std::size_t kFewestTrainedRows = 20'000;
/// So many rows of a fold choose how many trees to keep.
constexpr std::size_t kMostJudgingRows = 5'000;
/// The rate of learning times the number of trees, up to the fastest rate.
constexpr double kDistanceLearned = 24;
constexpr double kFastestRate = 0.3;

/// At most `most` of the rows in the fold, or outside it, evenly spread.
std::vector<std::uint32_t> rows_of_fold(std::span<const std::uint8_t> folds, std::size_t fold,
                                        bool is_inside, std::size_t most) {
  std::vector<std::uint32_t> all;
  for (std::uint32_t row = 0; row < folds.size(); ++row) {
    if ((folds[row] == fold) == is_inside) {
      all.push_back(row);
    }
  }
  std::vector<std::uint32_t> some(std::min(all.size(), most));
  for (std::size_t place = 0; place < some.size(); ++place) {
    some[place] = all[place * all.size() / some.size()];
  }
  return some;
}

/// Puts categories in the order of their mean label, so that a threshold can divide them well.
std::vector<std::uint8_t> places_by_label(std::span<const std::uint8_t> codes, std::size_t count,
                                          const Labels& labels, std::span<const std::uint32_t> rows,
                                          double mean) {
  // As though each category had so many more rows, of the mean label.
  constexpr double kPriorRows = 20;
  std::vector<double> sums(count);
  std::vector<double> sizes(count, kPriorRows);
  for (const std::uint32_t row : rows) {
    sums[codes[row]] += labels.values[row] - mean;
    ++sizes[codes[row]];
  }
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t code) { return sums[code] / sizes[code]; });
  std::vector<std::uint8_t> places(count);
  for (std::size_t place = 0; place < count; ++place) {
    places[order[place]] = static_cast<std::uint8_t>(place);
  }
  return places;
}

Forest grow_forest(const Features& features, const Labels& labels,
                   std::span<const std::uint32_t> rows, double mean, std::size_t trees,
                   const std::function<bool()>& goes_on) {
  const std::size_t width = features.columns.size();
  Forest forest{.places = std::vector<std::vector<std::uint8_t>>(width)};
  TrainingRows training{width, std::vector<float>(rows.size() * width), {}, labels.is_chance, mean};
  for (std::size_t column = 0; column < width; ++column) {
    const std::vector<std::uint8_t>& codes = features.codes[column];
    std::vector<std::uint8_t>& places = forest.places[column];
    if (!features.columns[column].format) {
      places = places_by_label(codes, features.columns[column].codes(), labels, rows, mean);
    }
    for (std::size_t place = 0; place < rows.size(); ++place) {
      const std::uint8_t code = codes[rows[place]];
      training.places[place * width + column] = places.empty() ? code : places[code];
    }
  }
  for (const std::uint32_t row : rows) {
    training.labels.push_back(labels.values[row]);
  }
  if (!rows.empty()) {
    forest.trees =
        train_trees(training, trees,
                    std::min(kDistanceLearned / static_cast<double>(trees), kFastestRate), goes_on);
  }
  return forest;
}

/// The loss on `rows` with no tree, then with one, and so on up to `trees`.
std::vector<double> losses_by_size(const Forest& forest, const Features& features,
                                   const Labels& labels, std::span<const std::uint32_t> rows,
                                   double base, std::size_t trees) {
  CodeColumns codes(features.codes.size());
  for (std::size_t column = 0; column < codes.size(); ++column) {
    for (const std::uint32_t row : rows) {
      codes[column].push_back(features.codes[column][row]);
    }
  }
  std::vector<std::int32_t> scores(rows.size());
  std::vector<double> losses;
  for (std::size_t size = 0; size <= trees; ++size) {
    double& loss = losses.emplace_back();
    for (std::size_t place = 0; place < rows.size(); ++place) {
      const double guess = base + scores[place] / kScoreUnit;
      const double label = labels.values[rows[place]];
      loss += labels.is_chance ? std::log1p(std::exp(guess)) - label * guess
                               : (guess - label) * (guess - label);
      scores[place] +=
          size < forest.trees.size() ? leaf_of(forest, forest.trees[size], codes, place) : 0;
    }
  }
  return losses;
}

}  // namespace

std::vector<Labels> labels_of_classes(std::span<const std::uint32_t> classes) {
  std::vector<std::size_t> rows(classes.empty() ? 0 : std::ranges::max(classes) + 1);
  for (const std::uint32_t each : classes) {
    ++rows[each];
  }
  std::vector<std::uint32_t> chosen(rows.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  std::erase_if(chosen, [&](std::uint32_t each) { return rows[each] == 0; });
  std::optional<std::uint32_t> other;
  if (chosen.size() <= 2 && !chosen.empty()) {
    other = chosen.front();
    chosen.erase(chosen.begin());
  }
  std::ranges::stable_sort(chosen, std::greater(), [&](std::uint32_t each) { return rows[each]; });
  chosen.resize(std::min(chosen.size(), kMostScoredClasses));
  std::vector<Labels> all;
  for (const std::uint32_t wanted : chosen) {
    std::ranges::transform(
        classes, std::back_inserter(all.emplace_back(Labels{{}, true, wanted, other}).values),
        [&](std::uint32_t each) { return each == wanted ? 1.0F : 0.0F; });
  }
  return all;
}

Labels labels_of_amounts(std::span<const std::optional<double>> amounts) {
  std::vector<double> known;
  for (const std::optional<double>& amount : amounts) {
    if (amount) {
      known.push_back(*amount);
    }
  }
  Labels labels{std::vector<float>(amounts.size()), false};
  std::ranges::sort(known);
  if (known.empty() || known.front() == known.back()) {
    return labels;
  }
  const std::size_t tail = known[known.size() / 200] < known[known.size() - 1 - known.size() / 200]
                               ? known.size() / 200
                               : 0;
  const double least = known[tail];
  const double most = known[known.size() - 1 - tail];
  // From 0 to 1, and halved first, so that no sum or square can overflow.
  const auto scaled = [&](double amount) {
    return (std::clamp(amount, least, most) / 2 - least / 2) / (most / 2 - least / 2);
  };
  double mean = 0;
  double square = 0;
  for (const double amount : known) {
    mean += scaled(amount) / static_cast<double>(known.size());
    square += std::pow(scaled(amount), 2) / static_cast<double>(known.size());
  }
  std::ranges::transform(amounts, labels.values.begin(), [&](const std::optional<double>& amount) {
    return amount ? static_cast<float>((scaled(*amount) - mean) / std::sqrt(square - mean * mean))
                  : 0;
  });
  return labels;
}

double CrossFit::predicted(std::size_t label, std::size_t row) const {
  const double sum = bases[label] + scores[label][row] / (kFolds * kScoreUnit);
  return are_chances[label] ? 1 / (1 + std::exp(-sum)) : sum;
}

CrossFit cross_fit(const Features& features, std::span<const Labels> labels,
                   std::span<const std::uint8_t> folds, std::size_t trees, Control& control) {
  CrossFit fit{.forests = std::vector<Forest>(labels.size() * kFolds)};
  std::vector<double> means;
  for (const Labels& each : labels) {
    const double sum = std::accumulate(each.values.begin(), each.values.end(), 0.0);
    const double mean = means.emplace_back(
        each.is_chance ? (sum + 0.5) / static_cast<double>(folds.size() + 1) : 0);
    fit.bases.push_back(each.is_chance ? std::log(mean / (1 - mean)) : 0);
    fit.are_chances.push_back(each.is_chance);
  }
  const unsigned threads = thread_count(control.threads());
  std::vector<std::vector<double>> losses(fit.forests.size());
  std::atomic<std::size_t> grown = 0;
  parallel_for(fit.forests.size(), threads, [&](std::size_t number) {
    const std::size_t label = number / kFolds;
    const std::size_t most_rows =
        std::max(kMostTrainedCells / features.columns.size(), kFewestTrainedRows);
    Forest& forest = fit.forests[number];
    forest = grow_forest(
        features, labels[label], rows_of_fold(folds, number % kFolds, false, most_rows),
        means[label], trees, [&] {
          control.report("growing trees", static_cast<double>(++grown) /
                                              static_cast<double>(trees * fit.forests.size()));
          return !control.should_stop();
        });
    forest.score = static_cast<std::uint16_t>(label);
    losses[number] = losses_by_size(forest, features, labels[label],
                                    rows_of_fold(folds, number % kFolds, true, kMostJudgingRows),
                                    fit.bases[label], trees);
  });
  fit.scores.assign(labels.size(), std::vector<std::int32_t>(folds.size()));
  parallel_for(labels.size(), threads, [&](std::size_t label) {
    std::vector<double> loss(trees + 1);
    for (std::size_t fold = 0; fold < kFolds; ++fold) {
      std::ranges::transform(loss, losses[label * kFolds + fold], loss.begin(), std::plus());
    }
    const auto best = static_cast<std::size_t>(std::ranges::min_element(loss) - loss.begin());
    for (std::size_t fold = 0; fold < kFolds; ++fold) {
      Forest& forest = fit.forests[label * kFolds + fold];
      forest.trees.resize(std::min(forest.trees.size(), best));
      std::vector<std::int32_t> scores(folds.size());
      add_scores(forest, features.codes, scores);
      for (std::size_t row = 0; row < folds.size(); ++row) {
        fit.scores[label][row] +=
            folds[row] == fold ? static_cast<std::int32_t>(kFolds) * scores[row] : 0;
      }
    }
  });
  return fit;
}

}  // namespace leakbound
