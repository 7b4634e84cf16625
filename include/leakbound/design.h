#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "leakbound/counts.h"
#include "leakbound/mechanism.h"
#include "leakbound/message.h"
#include "leakbound/problem.h"

namespace leakbound {

struct Progress {
  /// What the solver is doing, as a short phrase.
  std::string stage;
  /// The share of that stage's effort that is spent, from 0 to 1. A stage may finish early.
  double spent = 0;
};

struct DesignOptions {
  /// Scales the work allowed. It is counted in operations, not in seconds, so results repeat.
  double effort = 1;
  /// Stops the search after this long. Results then depend on the machine.
  std::optional<double> time_limit_seconds{};
  /// Zero uses every core. No result depends on it.
  unsigned threads = 0;
  /// Polled often, from any thread. Once it returns true, the best mechanism so far is certified.
  std::function<bool()> should_stop{};
  /// Called from any thread, one call at a time.
  std::function<void(const Progress&)> on_progress{};
};

enum class Status {
  kOptimal,   ///< A valid bound is within kOptimalGap of the utility.
  kFeasible,  ///< Certified, but a better mechanism has not been ruled out.
};

inline constexpr double kOptimalGap = 1e-6;

struct Design {
  Mechanism mechanism;
  Status status = Status::kFeasible;
  /// No mechanism that meets the criterion keeps more information.
  double upper_bound_bits = 0;
  /// For accuracy utility: the expected loss, and the least that any mechanism could lose.
  std::optional<double> loss{};
  std::optional<double> loss_lower_bound{};
  /// Where the bound on the chosen utility came from, as a short phrase.
  std::string bound_source{};
  /// Whether the time limit or `should_stop` ended the search.
  bool cut_short = false;
  /// Sentences for the user: what was special about the problem, and what may mislead.
  std::vector<std::string> notes{};
  std::vector<std::string> warnings{};
  /// The figures that the notes quote, by names that carry their units.
  std::map<std::string, std::variant<double, Matrix>> details{};
  detail::Remarks remarks{};
};

/// Finds and certifies the mechanism of greatest utility. The same counts give the same mechanism.
Design design(const Counts& counts, const Problem& problem, const DesignOptions& options = {});

struct LeastEpsilon {
  /// Reaches the goal. Its criterion carries the least epsilon found.
  Design design;
  /// It is proven that no smaller epsilon than this, in the mechanism's criterion, reaches the
  /// goal.
  double epsilon_lower_bound = 0;
};

/// The inverse question. `goal` is the bits to keep, or for accuracy utility the most expected
/// loss. The problem's own epsilon is ignored. Throws InputError when no epsilon reaches it.
LeastEpsilon least_epsilon(const Counts& counts, const Problem& problem, double goal,
                           const DesignOptions& options = {});

}  // namespace leakbound
