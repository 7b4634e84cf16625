#pragma once

#include <optional>
#include <string>
#include <vector>

#include "leakbound/counts.h"
#include "leakbound/design.h"
#include "leakbound/problem.h"

namespace leakbound {

enum class BoundKind {
  kLower,
  kUpper,
  kApproximation,  ///< Neither side is promised.
  kQuantity,       ///< A property of the source, or a limit on epsilon.
  kCondition,      ///< 1 when it holds, otherwise 0.
};

/// One result of a paper, evaluated on a problem.
struct PaperBound {
  /// Unique, in lower case with hyphens, such as "l1-lower".
  std::string name;
  /// "chi2-disclosure", "tradeoff" or "alpha-watchdog", and the place in it, such as "Theorem 2".
  std::string paper;
  std::string place;
  BoundKind kind = BoundKind::kQuantity;
  /// What it bounds or measures, as a short phrase.
  std::string about;
  /// "bits", "nats", "outputs", "epsilon", or empty for a pure number.
  std::string unit;
  /// Absent when the result does not apply, and `reason` then says why.
  std::optional<double> value{};
  std::string reason{};
  /// Whether it speaks of this very problem's optimum, so that the two can be compared.
  bool about_optimum = false;
  /// Whether it bears on this problem: on its optimum, its criterion or its method. Such a result
  /// can still lack a value, as when epsilon is outside its range.
  bool about_problem = false;
};

/// Every bound of the three papers, in a fixed order, whether or not it applies to `problem`.
std::vector<PaperBound> paper_bounds(const Counts& counts, const Problem& problem,
                                     const DesignOptions& options = {});

}  // namespace leakbound
