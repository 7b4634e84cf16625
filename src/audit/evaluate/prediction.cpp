#include "audit/evaluate/prediction.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "base/mixing.h"

namespace leakbound {
namespace {

/// A secret value of fewer rows takes no part in a parity gap, which its noise would decide.
constexpr double kFewestGapRows = 30;

Measured with_error(double value, double standard_error, double least = 0) {
  constexpr double kErrorsOfInterval = 1.96;
  return {value, std::max(value - kErrorsOfInterval * standard_error, least),
          std::min(value + kErrorsOfInterval * standard_error, 1.0)};
}

/// Equal rows share a fold, or a model could count the copies of a row that it has seen. Where most
/// rows are copies, that would leave it nothing to learn from, and the rows take turns.
std::vector<std::uint8_t> folds_of(std::span<const HeldColumn> columns) {
  constexpr std::size_t kMostCopies = 10;
  std::vector<std::uint64_t> hashes(columns.front().rows());
  hash_rows(columns, hashes);
  const bool are_copies =
      std::unordered_set(hashes.begin(), hashes.end()).size() * kMostCopies < hashes.size();
  std::vector<std::uint8_t> folds(hashes.size());
  for (std::size_t row = 0; row < folds.size(); ++row) {
    folds[row] = (are_copies ? row : mixed(hashes[row])) % kFolds;
  }
  return folds;
}

CrossFit fit_to(std::span<const HeldColumn> columns, std::span<const Labels> labels,
                std::size_t trees, Control& control) {
  Features features;
  for (const HeldColumn& column : columns) {
    features.add(column, {});
  }
  return cross_fit(features, labels, folds_of(columns), trees, control);
}

/// The AUC, and Hanley and McNeil's standard error.
std::pair<double, double> auc_of(const std::vector<std::int32_t>& scores, const Labels& labels) {
  std::map<std::int32_t, std::pair<double, double>> by_score;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    ++(labels.values[row] > 0 ? by_score[scores[row]].first : by_score[scores[row]].second);
  }
  double won = 0;
  double with = 0;
  double without = 0;
  for (const auto& [score, rows] : by_score) {
    won += rows.first * (without + rows.second / 2);
    with += rows.first;
    without += rows.second;
  }
  const double auc = won / (with * without);
  const double variance = auc * (1 - auc) + (with - 1) * (auc / (2 - auc) - auc * auc) +
                          (without - 1) * (2 * auc * auc / (1 + auc) - auc * auc);
  return {auc, std::sqrt(std::max(variance, 0.0) / (with * without))};
}

/// By label and row: how far the other rows with the very same cells lean towards the label. It
/// finds what trees miss when each value has only a few rows, and all of those share a secret.
std::vector<std::vector<std::int32_t>> scores_from_equal_rows(std::span<const HeldColumn> columns,
                                                              std::span<const Labels> labels) {
  constexpr double kPrecision = 1e6;
  std::vector<std::uint64_t> hashes(columns.front().rows());
  hash_rows(columns, hashes);
  std::vector<std::vector<std::int32_t>> scores;
  for (const Labels& each : labels) {
    const double mean = std::accumulate(each.values.begin(), each.values.end(), 0.0) /
                        static_cast<double>(hashes.size());
    std::unordered_map<std::uint64_t, std::pair<double, double>> sums;
    for (std::size_t row = 0; row < hashes.size(); ++row) {
      sums[hashes[row]].first += each.values[row];
      ++sums[hashes[row]].second;
    }
    std::vector<std::int32_t>& own = scores.emplace_back();
    for (std::size_t row = 0; row < hashes.size(); ++row) {
      const auto [with, rows] = sums[hashes[row]];
      own.push_back(static_cast<std::int32_t>(
          kPrecision * (with - each.values[row] - mean * (rows - 1)) / rows));
    }
  }
  return scores;
}

Measured mean_auc(const std::vector<std::vector<std::int32_t>>& scores,
                  std::span<const Labels> labels) {
  double mean = 0;
  double error = 0;
  for (std::size_t label = 0; label < labels.size(); ++label) {
    const auto [auc, own_error] = auc_of(scores[label], labels[label]);
    mean += auc / static_cast<double>(labels.size());
    error += own_error / static_cast<double>(labels.size());
  }
  return with_error(mean, error);
}

std::optional<Measured> parity_gap_of(std::span<const std::uint32_t> predictions,
                                      std::span<const std::uint32_t> secrets) {
  std::map<std::uint32_t, std::vector<double>> rows;
  const std::size_t kinds = std::ranges::max(predictions) + std::size_t{1};
  for (std::size_t row = 0; row < secrets.size(); ++row) {
    ++rows.try_emplace(secrets[row], kinds).first->second[predictions[row]];
  }
  const auto size_of = [](const std::vector<double>& own) {
    return std::reduce(own.begin(), own.end());
  };
  std::erase_if(rows, [&](const auto& entry) { return size_of(entry.second) < kFewestGapRows; });
  std::optional<Measured> widest;
  for (auto first = rows.begin(); first != rows.end(); ++first) {
    for (auto second = rows.begin(); second != first; ++second) {
      const double ours = size_of(first->second);
      const double theirs = size_of(second->second);
      double high = 0;
      double low = 0;
      for (std::size_t kind = 0; kind < kinds; ++kind) {
        if (first->second[kind] / ours > second->second[kind] / theirs) {
          high += first->second[kind] / ours;
          low += second->second[kind] / theirs;
        }
      }
      if (!widest || high - low > widest->value) {
        widest = with_error(
            high - low,
            std::sqrt(std::max(high * (1 - high) / ours + low * (1 - low) / theirs, 0.0)));
      }
    }
  }
  return widest;
}

/// The mean of the values, and its standard error.
std::pair<double, double> mean_and_error(const std::vector<double>& values) {
  const auto size = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / size;
  const double square =
      std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / size;
  return {mean, std::sqrt(std::max(square - mean * mean, 0.0) / size)};
}

Prediction predict_amounts(std::span<const HeldColumn> columns,
                           const std::vector<std::optional<double>>& amounts,
                           std::span<const std::uint32_t> secrets, std::size_t trees,
                           Control& control) {
  const std::array labels = {labels_of_amounts(amounts)};
  const CrossFit fit = fit_to(columns, labels, trees, control);
  std::vector<std::uint32_t> predictions;
  // The labels have a variance of 1, so the mean of these is R squared.
  std::vector<double> gains;
  for (std::size_t row = 0; row < amounts.size(); ++row) {
    const double label = labels[0].values[row];
    predictions.push_back(fit.predicted(0, row) > 0 ? 1 : 0);
    if (amounts[row]) {
      gains.push_back(label * label - std::pow(label - fit.predicted(0, row), 2));
    }
  }
  const auto [mean, error] = mean_and_error(gains);
  return {.r_squared = with_error(mean, error, -HUGE_VAL),
          .parity_gap = parity_gap_of(predictions, secrets)};
}

}  // namespace

std::optional<Measured> guess_secret(std::span<const HeldColumn> columns,
                                     std::span<const std::uint32_t> secrets, std::size_t trees,
                                     Control& control) {
  const std::vector<Labels> labels = labels_of_classes(secrets);
  if (columns.empty() || labels.empty()) {
    return std::nullopt;
  }
  return std::ranges::max(mean_auc(fit_to(columns, labels, trees, control).scores, labels),
                          mean_auc(scores_from_equal_rows(columns, labels), labels), {},
                          &Measured::value);
}

Prediction predict_target(std::span<const HeldColumn> columns, const HeldColumn& target,
                          std::span<const std::uint32_t> secrets, std::size_t trees,
                          Control& control) {
  if (columns.empty() || target.values->size() < 2) {
    return {};
  }
  if (const auto format = format_of_amounts(target, {})) {
    const std::vector<std::optional<double>> of_value = amounts_of(target, *format);
    std::vector<std::optional<double>> amounts(target.rows());
    for (std::size_t row = 0; row < amounts.size(); ++row) {
      amounts[row] = of_value[target.codes[row]];
    }
    return predict_amounts(columns, amounts, secrets, trees, control);
  }
  std::vector<std::uint32_t> classes(target.rows());
  for (std::size_t row = 0; row < classes.size(); ++row) {
    classes[row] = target.codes[row];
  }
  const std::vector<Labels> labels = labels_of_classes(classes);
  const CrossFit fit = fit_to(columns, labels, trees, control);
  std::vector<std::uint32_t> predictions;
  std::vector<double> hits;
  for (std::size_t row = 0; row < classes.size(); ++row) {
    // Of two classes only the second has a score, and it must pass a half.
    std::pair<double, std::uint32_t> likeliest(labels.size() == 1 ? 0.5 : 0,
                                               labels.front().other_class.value_or(0));
    for (std::size_t label = 0; label < labels.size(); ++label) {
      likeliest = std::max(likeliest, {fit.predicted(label, row), labels[label].of_class});
    }
    hits.push_back(predictions.emplace_back(likeliest.second) == classes[row] ? 1 : 0);
  }
  const auto [accuracy, error] = mean_and_error(hits);
  return {.auc = mean_auc(fit.scores, labels),
          .accuracy = with_error(accuracy, error),
          .parity_gap = parity_gap_of(predictions, secrets)};
}

}  // namespace leakbound
