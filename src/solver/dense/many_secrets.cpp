#include "solver/dense/many_secrets.h"

#include <algorithm>
#include <cmath>

#include "solver/dense/joint_search.h"
#include "solver/dense/moment_bound.h"

namespace leakbound {
namespace {

// With fewer secret values or inputs, column generation and branching do as well.
constexpr std::size_t kFewestDenseSecrets = 20;
constexpr std::size_t kFewestDenseInputs = 41;
// The most work for each method at an effort of 1.
constexpr double kMostDenseWork = 1.6e10;
// These keep each method's matrices to a few hundred megabytes at most.
constexpr double kMostJointEntries = 4e6;
constexpr std::size_t kMostMomentInputs = 2000;
constexpr std::size_t kMostMomentSecrets = 1000;

bool suits_dense_methods(const Source& source, const Region& region) {
  return region.is_polytope() && !region.several && !source.has_target() &&
         source.secrets() >= kFewestDenseSecrets && source.inputs() >= kFewestDenseInputs;
}

// The work of a full search: 4,000 steps, with one and a half outputs for each input.
constexpr double kOutputsPerInput = 1.5;
double full_joint_work(const Source& source) {
  return 4000 * kOutputsPerInput * joint_step_work(source, source.inputs());
}

void try_joint_search(const Source& source, const Regions& regions, Budget budget,
                      Mixture& mixture) {
  constexpr double kFewestSteps = 500;
  const auto inputs = static_cast<double>(source.inputs());
  // Scarce work is saved partly on outputs and partly on steps.
  const double saving = std::min(std::pow(budget.left() / full_joint_work(source), 0.4), 1.0);
  const auto outputs = static_cast<std::size_t>(
      std::min(saving * kOutputsPerInput * inputs, kMostJointEntries / inputs));
  // No mixture keeps more than the logarithm of its number of outputs.
  const double kept = target_entropy(source) - uncertainty(source, mixture);
  if (static_cast<double>(outputs) < 2 * std::exp(kept) || budget.exhausted() ||
      budget.left() < kFewestSteps * joint_step_work(source, outputs)) {
    return;
  }
  Mixture found = search_jointly(source, regions.aimed, outputs, budget);
  if (!found.empty() && is_accepted(source, regions.accepted, found)) {
    keep_better(source, mixture, std::move(found));
  }
}

}  // namespace

void improve_jointly(const Source& source, const Regions& regions, double share, Control& control,
                     Mixture& mixture) {
  // Beyond this many times the full work, more steps gain next to nothing.
  constexpr double kLongest = 16;
  if (!suits_dense_methods(source, regions.aimed) || regions.aimed.is_point()) {
    return;
  }
  const double full = full_joint_work(source);
  const double work =
      std::min(control.effort() * share * std::min(full, kMostDenseWork), kLongest * full);
  // A search is of little use until its last steps, so short ones go first, in case of a stop.
  for (const double part : {1.0 / 64, 1.0 / 8, 1.0}) {
    try_joint_search(source, regions, Budget(control, part * work), mixture);
  }
}

void improve_by_moments(const Source& source, const Region& stated, double share, Control& control,
                        Solution& solution) {
  constexpr double kUsualSteps = 300;
  constexpr double kFewestSteps = 10;
  // In nats. Jensen's inequality alone loses more than this.
  constexpr double kNarrowGap = 0.02;
  if (!suits_dense_methods(source, stated) || source.inputs() > kMostMomentInputs ||
      source.secrets() > kMostMomentSecrets ||
      uncertainty(source, solution.mixture) - solution.bound.uncertainty < kNarrowGap) {
    return;
  }
  const double step_work = moment_step_work(source);
  Budget budget(control,
                control.effort() * share * std::min(kUsualSteps * step_work, kMostDenseWork));
  if (budget.left() >= kFewestSteps * step_work) {
    solution.bound.improve({moment_bound(source, stated, budget), "a semidefinite relaxation"});
  }
}

}  // namespace leakbound
