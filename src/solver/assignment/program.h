#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "solver/assignment/variables.h"
#include "solver/core/control.h"

namespace leakbound {

/// The linear program for the kernel k(v|x) of least expected cost. A move becomes a variable only
/// once pricing asks for it.
class AssignmentProgram {
 public:
  using Goal = AssignmentGoal;

  /// The search ends when the bound is within `gap` times the larger of the cost and
  /// `typical_cost`, which is positive.
  struct Target {
    double typical_cost = 1;
    double gap = 0;
    /// Whether to turn to the first-order method when the simplex method fails.
    bool persist = false;
  };

  struct Result {
    /// No mechanism within the stated region does better.
    double lower_bound = 0;
    /// The last optimum over the moves known by then, if any was reached.
    std::optional<Mixture> settled{};
    /// For a large program, where the first-order method ended. It meets the demands only roughly.
    std::optional<Mixture> rough{};
  };

  /// For kLeastCost, some mix of the moves of `start` must meet the demands. It has an entry for
  /// every output. `source` must outlive the program.
  AssignmentProgram(const Source& source, const Demands& demands, const Mixture& start,
                    Goal goal = Goal::kLeastCost);

  /// Adds the moves of a mixture that is likely to be near the best. Call it before minimise().
  void suggest(const Mixture& mixture) { variables_.add_mixture(mixture); }

  /// Improves until the target is met or the budget is spent. It may be called again, with other
  /// costs that forbid the same moves.
  Result minimise(const MoveCosts& given, const Target& target, Budget& budget);

  /// Where the program stands, with the solver's errors refined away as far as `budget` allows.
  /// If the last solve was interrupted, this may fall short of the demands.
  [[nodiscard]] Mixture refined_mixture(Budget& budget) const;

 private:
  struct Pricing {
    std::vector<Move> moves;
    std::vector<LinearProgram::Column> pieces;
  };

  /// Raises `lower_bound` if the current duals prove more.
  [[nodiscard]] Pricing price(const MoveCosts& costs, double& lower_bound, Budget& budget);
  void approach(const MoveCosts& costs, const Target& target, Result& result, Budget& budget);
  /// False if a solve ended without an optimum.
  bool settle(LinearProgram::Method method, const MoveCosts& costs, const Target& target,
              Result& result, Budget& budget);

  ProgramLayout layout_;
  LinearProgram program_;
  ProgramVariables variables_;
  /// Cost is counted in this unit, so that the solver's absolute tolerances mean the same at any
  /// scale.
  double cost_unit_ = 1;
  bool begun_ = false;
  std::size_t round_ = 0;
};

}  // namespace leakbound
