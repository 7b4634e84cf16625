#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "design/core/finish.h"

namespace leakbound {

struct BudgetPart {
  double share = 0;
  /// More than this gains the part nothing.
  double useful_budget = 0;
  /// The true best must be concave in the budget, and never fall.
  std::function<Yield(double budget)> yield;
  /// Budgets at which the yield is known already, from sharing out a smaller mean.
  std::vector<double> known{};
};

struct Allocation {
  /// One for each part, at which its yield was asked for.
  std::vector<double> budgets;
  /// No allocation has a greater mean yield.
  double most = 0;
};

/// Divides a budget whose mean over the parts may be `mean`, less `reserve`, for the greatest mean
/// yield. It is never worse than giving each part the same.
Allocation share_budget(const std::vector<BudgetPart>& parts, double mean, double reserve);

}  // namespace leakbound
