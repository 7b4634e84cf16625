#pragma once

#include <cstddef>
#include <string>

#include "leakbound/counts.h"
#include "leakbound/mechanism.h"
#include "leakbound/problem.h"
#include "model/numbered_counts.h"
#include "solver/core/control.h"

namespace leakbound {

/// The most pairs of an input and a useful value, and of a secret and a useful value. When one
/// column's changes are counted, values with the same P(S|y) count as one.
inline constexpr std::size_t kMostAccuracyMoves = 400'000'000;
inline constexpr std::size_t kMostAccuracyLifts = 200'000;

struct AccurateMechanism {
  Mechanism mechanism;
  /// The expected loss of the mechanism's integer weights.
  double loss = 0;
  /// No mechanism that meets the problem's demands loses less. Never above `loss`.
  double loss_lower_bound = 0;
  /// Whether the two are within kOptimalGap, times the scale of the costs when that is above 1.
  bool optimal = false;
  std::string bound_source;
};

/// The certified mechanism of least loss among those that release real values. `problem` must be
/// validated, with its criterion canonical and any cap on outputs filled in.
///
/// Throws InputError when the loss does not fit the table or the table is too large, and
/// ConflictingDemands, which says what to relax, when no mechanism meets them all.
///
/// `trail` is empty, or what a call at a bound that was no looser left in it.
AccurateMechanism design_for_accuracy(const Counts& counts, const Problem& problem,
                                      const NumberedCounts& numbered, Control& control,
                                      Mixture* trail = nullptr);

/// The least loss when nothing is asked of privacy and there is no cap on outputs.
double least_possible_loss(const Problem& problem, const NumberedCounts& numbered);

}  // namespace leakbound
