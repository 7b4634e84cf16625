#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <vector>

#include "design/core/finish.h"
#include "design/kept/kept.h"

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

/// About how often share_budget() asks for each part's yield, for showing progress.
inline constexpr std::size_t kMostProbes = 13;

/// Divides a budget whose mean over the parts may be `mean`, less `reserve`, for the greatest mean
/// yield. It is never worse than giving each part the same.
Allocation share_budget(const std::vector<BudgetPart>& parts, double mean, double reserve);

/// The problem for the rows that share their kept cells. It remembers its designs.
class Subproblem {
 public:
  /// `strata` is the number of such problems. In a series, each design goes on from the trail of
  /// the nearest tighter one.
  Subproblem(const Plan& whole, Cells kept, Counts counts, std::size_t strata,
             DesignPart design_part);

  /// For a series: the whole's criterion, whose separate sides move with its epsilon.
  void restate(const Criterion& criterion) { problem_.criterion = criterion; }
  const Design& design_at(double epsilon, Control& control);
  Yield yield_at(double epsilon, Control& control);
  [[nodiscard]] std::vector<double> known_budgets() const;
  /// Lets go of the designs that a later, looser bound will not want, and keeps their yields.
  void forget_below(double epsilon);

  /// I(S;U) in bits can be no more than this.
  [[nodiscard]] double most_leakage() const;
  [[nodiscard]] const Cells& kept() const { return kept_; }
  [[nodiscard]] double share_of(const Counts& whole) const {
    return counts_.total().to_double() / whole.total().to_double();
  }

 private:
  Design solve(double epsilon, Control& control);

  Columns keep_;
  Cells kept_;
  Counts counts_;
  Problem problem_;
  DesignPart design_part_;
  Trail first_;
  std::map<double, Design> designs_;
  std::map<double, Yield> yields_;
  std::map<double, Trail> trails_;
};

}  // namespace leakbound
