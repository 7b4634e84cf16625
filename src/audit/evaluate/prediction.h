// How well boosted trees predict something of people whom they were not trained on.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "learning/cross_fit.h"

namespace leakbound {

/// A figure and its 95% interval, which allows for which people were drawn, and not for the model.
struct Measured {
  double value = 0;
  double low = 0;
  double high = 0;
};

/// The AUC of each of the commonest secret values against the rest, averaged. Nothing when there is
/// no column, or only one secret value.
std::optional<Measured> guess_secret(std::span<const HeldColumn> columns,
                                     std::span<const std::uint32_t> secrets, std::size_t trees,
                                     Control& control);

struct Prediction {
  /// The first two are for classes, and the third for amounts.
  std::optional<Measured> auc{};
  std::optional<Measured> accuracy{};
  std::optional<Measured> r_squared{};
  /// The most by which two secret values differ in how often some predictions are made. An amount
  /// counts as predicted above its mean, or not.
  std::optional<Measured> parity_gap{};
};

Prediction predict_target(std::span<const HeldColumn> columns, const HeldColumn& target,
                          std::span<const std::uint32_t> secrets, std::size_t trees,
                          Control& control);

}  // namespace leakbound
