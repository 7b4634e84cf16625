#pragma once

#include <functional>
#include <string>
#include <vector>

#include "design/accuracy/certifier.h"
#include "leakbound/criterion.h"
#include "model/source.h"
#include "solver/assignment/feasibility.h"
#include "solver/assignment/move_costs.h"
#include "solver/core/control.h"

namespace leakbound {

/// The problem as the solver sees it, which may have fewer inputs or outputs than the table.
struct AccuracyTask {
  const Source& source;
  const MoveCosts& costs;
  /// As in Demands.
  std::vector<double> output_mass;
  /// Turns a mixture of the task into one over the table's inputs and useful values.
  std::function<Mixture(const Mixture&)> expand;
  /// If given, the moves that were best at a tighter bound, or nothing. It is given the new ones.
  Mixture* trail = nullptr;
};

struct AccuracySearch {
  /// No mechanism of the task loses less. Infinite when it is proven that there is none.
  double lower_bound = 0;
  /// An input of the task for which no place was found.
  std::optional<std::uint32_t> left_over{};
};

/// Searches for the task's least loss, and offers what it finds to `certifier`.
AccuracySearch search_accuracy(const AccuracyTask& task, const Criterion& criterion,
                               Certifier& certifier, Budget& budget);

/// Searches among the mechanisms that release at most `cap` of the useful values, and offers what
/// it finds to `certifier`. Returns a lower bound on their loss, infinite if there is none.
double search_capped(const Source& source, const MoveCosts& costs, const Criterion& criterion,
                     std::size_t cap, Certifier& certifier, Budget& budget);

/// The message for a search that found no mechanism. It tries relaxing each demand in turn, and
/// names those that help.
std::string explain_conflict(const Problem& problem, const NumberedCounts& numbered,
                             const MoveCosts& costs, const AccuracySearch& search, Budget& budget);

}  // namespace leakbound
